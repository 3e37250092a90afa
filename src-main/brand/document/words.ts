// What templates and blocks say of their own accord, in English, French, Spanish and German.
const LANGUAGES = ['en', 'fr', 'es', 'de'];
const WORDS = {
  memo: ['Memo', 'Note de service', 'Memorando', 'Vermerk'],
  brief: ['Brief', 'Note d’information', 'Informe', 'Bericht'],
  addendum: ['Addendum', 'Avenant', 'Adenda', 'Nachtrag'],
  to: ['To', 'À', 'Para', 'An'],
  from: ['From', 'De', 'De', 'Von'],
  by: ['By', 'Par', 'Por', 'Von'],
  date: ['Date', 'Date', 'Fecha', 'Datum'],
  subject: ['Subject', 'Objet', 'Asunto', 'Betreff'],
  amends: ['Amends', 'Modifie', 'Modifica', 'Ändert'],
  prepared_for: ['Prepared for', 'Préparé pour', 'Preparado para', 'Erstellt für'],
  prepared_by: ['Prepared by', 'Préparé par', 'Preparado por', 'Erstellt von'],
  issued_by: ['Issued by', 'Émis par', 'Emitido por', 'Aussteller'],
  issued_to: ['Issued to', 'Destinataire', 'Destinatario', 'Empfänger'],
  signature: ['Signature', 'Signature', 'Firma', 'Unterschrift'],
  name_and_title: ['Name and title', 'Nom et titre', 'Nombre y cargo', 'Name und Funktion'],
  contents: ['Contents', 'Table des matières', 'Índice', 'Inhalt'],
  note: ['Note', 'Remarque', 'Nota', 'Hinweis'],
  tip: ['Tip', 'Conseil', 'Consejo', 'Tipp'],
  important: ['Important', 'Important', 'Importante', 'Wichtig'],
  warning: ['Warning', 'Avertissement', 'Advertencia', 'Warnung'],
  caution: ['Caution', 'Mise en garde', 'Precaución', 'Vorsicht'],
};
const MONTHS = 'January February March April May June July August September October November December'.split(' ');

export type Words = Record<keyof typeof WORDS, string>;

const columnOf = (lang: string): number => Math.max(0, LANGUAGES.indexOf(lang.toLowerCase().split('-')[0] ?? ''));

export const wordsIn = (lang: string): Words =>
  Object.fromEntries(Object.entries(WORDS).map(([name, words]) => [name, words[columnOf(lang)]])) as Words;

export function today(lang: string, now = new Date()): string {
  if (columnOf(lang) > 0) return now.toLocaleDateString(LANGUAGES[columnOf(lang)], { dateStyle: 'long' });
  // Intl would cost more to load than the whole preview takes.
  return `${MONTHS[now.getMonth()]} ${now.getDate()}, ${now.getFullYear()}`;
}
