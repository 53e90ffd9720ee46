"""A tournament's standings as a workbook. Unlike a CSV file, it opens alike whatever the reader's decimal sign."""

import io
import unicodedata
from datetime import UTC, datetime

from shorewalk_protocol.club.wire import Tournament

# The sheet's title, and then the headings. The tie-breaks are named after people, and so are not among them.
_WORDS = {
    "en": "Standings, Place, Name, Points, Wins, Draws, Losses, Byes, Withdrawn",
    "de": "Tabelle, Platz, Name, Punkte, Siege, Unentschieden, Niederlagen, Freilose, Ausgestiegen",
    "fr": "Classement, Rang, Nom, Points, Victoires, Nuls, Défaites, Exemptions, Retrait",
    "es": "Clasificación, Puesto, Nombre, Puntos, Victorias, Empates, Derrotas, Descansos, Se retiró",
    "pt": "Classificação, Lugar, Nome, Pontos, Vitórias, Empates, Derrotas, Folgas, Saiu",
    "it": "Classifica, Posizione, Nome, Punti, Vittorie, Pareggi, Sconfitte, Riposi, Ritiro",
    "nl": "Stand, Plaats, Naam, Punten, Gewonnen, Gelijk, Verloren, Vrije rondes, Teruggetrokken",
    "da": "Stilling, Placering, Navn, Point, Sejre, Uafgjorte, Nederlag, Oversidninger, Udgået",
    "no": "Tabell, Plass, Navn, Poeng, Seire, Uavgjort, Tap, Frirunder, Trukket",
    "sv": "Tabell, Placering, Namn, Poäng, Vinster, Oavgjorda, Förluster, Frironder, Utgått",
    "fi": "Taulukko, Sija, Nimi, Pisteet, Voitot, Tasapelit, Tappiot, Vapaakierrokset, Keskeytti",
    "el": "Βαθμολογία, Θέση, Όνομα, Βαθμοί, Νίκες, Ισοπαλίες, Ήττες, Ρεπό, Αποχώρησε",
    "zh": "排名, 名次, 名字, 积分, 胜, 和, 负, 轮空, 已退赛",
    "ko": "순위표, 순위, 이름, 점수, 승, 무, 패, 부전, 기권",
    "ja": "順位表, 順位, 名前, 点数, 勝ち, 引き分け, 負け, 休み, 棄権",
}
_NORWEGIAN = {"nb": "no", "nn": "no"}
_NAME_COLUMN = 1


def standings_workbook(tournament: Tournament, language: str) -> bytes:
    """The standings as an .xlsx file. `language` is a tag such as `pt-BR`, and an unknown one gives English."""
    # It is imported only here, so that no start of the server waits for it.
    import xlsxwriter

    language = language.partition("-")[0].lower()
    title, *headings = _WORDS.get(_NORWEGIAN.get(language, language), _WORDS["en"]).split(", ")
    headings[3:3] = "Buchholz", "Sonneborn-Berger"
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        # The same standings then make the same file.
        book.set_properties({"created": datetime.fromtimestamp(tournament.started // 1000, UTC)})
        sheet, as_text = book.add_worksheet(title), book.add_format({"num_format": "@", "align": "left"})
        sheet.write_row(0, 0, headings, book.add_format({"bold": True}))
        for line, row in enumerate(tournament.standings, 1):
            numbers = row.points, row.buchholz, row.sonneborn_berger, row.wins, row.draws, row.losses, row.byes
            sheet.write_row(line, 0, (row.place, None, *numbers, "✓" if row.withdrawn else None))
            sheet.write_string(line, _NAME_COLUMN, row.shown or row.name, as_text)
        names = [row.shown or row.name for row in tournament.standings]
        for column, heading in enumerate(headings):
            texts = [heading, *names] if column == _NAME_COLUMN else [heading]
            sheet.set_column(column, column, 3 + max(map(_width, texts)))
        sheet.freeze_panes(1, 0)
        sheet.set_landscape()
        sheet.fit_to_pages(1, 0)
    return file.getvalue()


def _width(text: str) -> int:
    """A Chinese, Japanese or Korean letter is as wide as two digits."""
    return sum(1 + (unicodedata.east_asian_width(letter) in "WF") for letter in text)
