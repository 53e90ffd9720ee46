// The headings that class lists have, in the page's languages. A list need not be in the language of its reader.

/** @param {string} words A comma-separated list, in lower case, and without accents. */
const anyOf = (words) => new Set(words.normalize("NFKD").split(/,\s*/));

/** The headings of each part of a name, in the order in which the parts are joined. */
const HEADINGS = {
  first: anyOf(`first name, firstname, first, given name, forename, preferred name, vorname, vornamen, rufname, prenom,
    nombre de pila, primeiro nome, voornaam, roepnaam, fornavn, fornamn, etunimi, ονομα, 名, 이름`),
  whole: anyOf(`name, names, full name, display name, pupil, pupils, pupil name, student, students, student name, child,
    children, kind, kinder, namen, schuler, schulerin, schuler in, schuler innen, nom, noms, eleve, eleves, nombre,
    nombres, alumno, alumnos, alumno a, estudiante, nome, nomes, aluno, alunos, alunno, alunni, studente, naam, leerling,
    leerlingen, navn, namn, elev, elever, nimi, oppilas, ονοματεπωνυμο, μαθητης, 姓名, 学生, 氏名, 名前, 성명`),
  last: anyOf(`last name, lastname, last, surname, family name, nachname, familienname, nom de famille, apellido,
    apellidos, sobrenome, apelido, cognome, achternaam, efternavn, etternavn, efternamn, sukunimi, επωνυμο, επιθετο, 姓, 성`),
};
const CLASS = /^(class|year|grade|form|klass|klas|clas|turma|group|groep|luokka|ταξη)\p{L}* .*\d|^\d+ ?(年|학년)/u;

/** @param {string} cell */
const plain = (cell) =>
  cell
    .normalize("NFKD")
    .toLowerCase()
    .replace(/\p{Mn}/gu, "")
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .trim();

/** @type {(cell: string) => boolean} True for "Name", and also for "Last name, First name". */
export const isHeading = (cell) =>
  cell.split(",").every((part) => Object.values(HEADINGS).some((words) => words.has(plain(part))));

/** @type {(cell: string) => boolean} A line such as "Class 4b" or "Here is the list:". */
export const isTitle = (cell) => /[:：]$/.test(cell) || CLASS.test(plain(cell));

/**
 * The columns that hold the name, in the order in which it is said.
 * @param {string[]} header
 */
export function namedColumns(header) {
  const [first, whole, last] = Object.values(HEADINGS).map((words) =>
    header.findIndex((cell) => words.has(plain(cell))),
  );
  // Beside a first name, "Name" or "Nom" is the last name. Beside a last name, "Nombre" or "Nome" is the first.
  const found = (first < 0 ? [whole, last] : [first, last < 0 ? whole : last]).filter((column) => column >= 0);
  return found.length ? found : [header.findIndex(isHeading)];
}
