"""The names that the page finds in a class's list, as spreadsheets, mails and people give it."""

import pytest

from tests.page.people import Person

CLASS = ["Ann Lee", "Ben O'Neil", "Zoë van Dijk"]
FIRST = ["Ann", "Ben", "Zoë"]
MAIL = "Ann Lee <ann@example.org>, Ben O'Neil <b.o'neil@example.org>, Zoë van Dijk <zoe@example.org>"
ALIKE = {
    "lines": "Ann Lee\nBen O'Neil\nZoë van Dijk",
    "untidy": "\ufeff\r\n Ann\u00a0Lee \r\n\r\n\u200bBen  O'Neil\t\r\u202aZoe\u0308 van\u202fDijk\u202c\r\n",
    "numbers": "1. Ann Lee\n2) Ben O'Neil\n10 - Zoë van Dijk",
    "numbers and tabs": "1.\tAnn Lee\n2.\tBen O'Neil\n3.\tZoë van Dijk",
    "bullets": "• Ann Lee\n- Ben O'Neil\n* Zoë van Dijk",
    "Word's bullets": "\uf0b7\tAnn Lee\n\uf0b7\tBen O'Neil\n\uf0b7\tZoë van Dijk",
    "a quoted mail": "> Here is the list:\n> Ann Lee\n> Ben O'Neil\n>\n> Zoë van Dijk",
    "quotes": "\"Ann Lee\"\n'Ben O'Neil'\n„Zoë van Dijk“",
    "a title and a header": "Class 4b\nName\nAnn Lee\nBen O'Neil\nZoë van Dijk",
    "birthdays": "Ann Lee 01.02.2018\nBen O'Neil - 2018-03-04\nZoë van Dijk (5/6/2018)",
    "last, first": "Lee, Ann\nO'Neil, Ben\nvan Dijk, Zoë",
    "last, first, numbered": "1. Lee, Ann\n2. O'Neil, Ben\n3. van Dijk, Zoë",
    "last, first, in one cell": "Last name, First name\tClass\nLee, Ann\t4b\nO'Neil, Ben\t4b\nvan Dijk, Zoë\t4b",
    "last, first, in quotes": '"Lee, Ann"\n"O\'Neil, Ben"\n"van Dijk, Zoë"',
    "remarks": "Ann Lee, needs glasses\nBen O'Neil, Nut allergy\nZoë van Dijk",
    "one line": "Ann Lee, Ben O'Neil, Zoë van Dijk",
    "one line of semicolons": "Lee, Ann; O'Neil, Ben; van Dijk, Zoë;",
    "commas at the ends": "Ann Lee,\nBen O'Neil,\nZoë van Dijk",
    "columns": "7\t4b\tAnn Lee\ta@example.org\tAsthma\n8\t4b\tBen O'Neil\t\t\n9\t4b\tZoë van Dijk\tz@example.org\tNuts",
    "a German header": "Schule am See\t\t\n\t\t\nNr.\tName\tVorname\n1\tLee\tAnn\n2\tO'Neil\tBen\n3\tvan Dijk\tZoë\n",
    "a parent's column": "Parent name\tStudent\nKim Lee\tAnn Lee\nJo Ng\tBen O'Neil\nAl Roy\tZoë van Dijk",
    "a cell of two lines": 'Name\tNotes\nAnn Lee\t"Says ""hi""\nOften Late"\nBen O\'Neil\t\nZoë van Dijk\t',
    "a header on each page": "Name\tAge\nAnn Lee\t8\nBen O'Neil\t8\nName\tAge\nZoë van Dijk\t9",
    "CSV": "First Name,Last Name,Email\nAnn,Lee,a@example.org\nBen,O'Neil,\nZoë,van Dijk,z@example.org",
    "French CSV": "sep=;\nNom;Prénom;Né le\nLee;Ann;1/2/18\nO'Neil;Ben;3/4/18\nvan Dijk;Zoë;5/6/18",
    "recipients": MAIL,
    "recipients, wrapped": "To: " + MAIL.replace("Zoë van", "Zoë\n van").replace("Neil <", "Neil\n\t<"),
    "recipients, one a line": MAIL.replace(", ", ",\n"),
    "Outlook's": "Lee, Ann <a@example.org>; O'Neil, Ben <b@example.org>; 'Zoë van Dijk' <z@example.org>",
    "recipients in quotes": '"Lee, Ann" <a@example.org>, "Ben O\'Neil" <b@example.org>,Zoë van Dijk<z@example.org>',
    "addresses beside": "Ann Lee a@example.org\nBen O'Neil (b@example.org)\nZoë van Dijk [mailto:z@example.org]",
}
LISTS = {kind: (text, CLASS) for kind, text in ALIKE.items()} | {
    "columns with no header": ("Ann\tLee\nBen\tO'Neil\nZoë\tvan Dijk", FIRST),
    "names that run on": ("Ann, Ben, Zoë,\nCem, Dea", [*FIRST, "Cem", "Dea"]),
    "two last names": ("Nombre\tApellidos\nAna María\tGarcía López", ["Ana María García López"]),
    "the family name first": ("姓\t名\n山田\t花子\n林\t翼", ["山田 花子", "林 翼"]),
    "Chinese commas": ("王芳、李明、张伟", ["王芳", "李明", "张伟"]),
    "Arabic": ("١. ليلى حسن\n٢. عمر", ["ليلى حسن", "عمر"]),
    "namesakes": ("Ben\nBen\nBen K.\nJ. R. Ng\nAnne-Marie", ["Ben", "Ben", "Ben K.", "J. R. Ng", "Anne-Marie"]),
    "a pupil called Kind": ("Ann\tLee\nBen\tKind\nZoë\tNg", FIRST),
    "only addresses": ("ann@example.org, ben@example.org; <zoe@example.org>", ["", "", ""]),
    "an address for a name": ('"a@example.org" <a@example.org>, b@example.org, Zoë <z@example.org>', ["", "", "Zoë"]),
    "a total": ("Name\tAge\nAnn\t8\n\t8", ["Ann", ""]),
    "nothing": (" \n\t\n", []),
}


@pytest.fixture(scope="module")
def page(browser, server):
    reader = Person(browser, "Teacher")
    page = reader.open_sources(server.url)
    page.evaluate("async () => { window.lists = await import('./club/class-list.js') }")
    yield page
    reader.context.close()


@pytest.mark.parametrize("kind", LISTS)
def test_a_list_gives_its_names_and_nothing_else(page, kind):
    read = """(text) => {
      const { rows, chosen } = lists.readClassList(text);
      return rows.filter(({ heading }) => !heading).map(({ cells }) => lists.nameInRow(cells, chosen));
    }"""
    text, names = LISTS[kind]
    assert page.evaluate(read, text) == names
