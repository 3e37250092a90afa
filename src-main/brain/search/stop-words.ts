const ENGLISH = `a about after all also am an and any anything are as at be been before being but by can could did do does
  doing for from had has have having he her him his how i if in into is it its just know many me much my of on or our
  she should so some than that the their them then there these they this those to us was we were what when where which
  while who whom whose why will with would you your against among aren between both concerning couldn didn doesn during
  each hasn haven isn itself mainly other over such through toward towards under upon very wasn weren within wouldn
  hows whats whens wheres whos`;
/** Words of asking, which the note that is looked for does not hold. */
const ASKING = `discuss discussed discussing discussion discussions mention mentioned regarding said say says summarise
  summarize talk talked talking tell think thought told`;
const FRENCH = `au aux avec ce ces cette comment dans de des du elle en est et il ils je la le les leur nous ont ou par pour
  pourquoi quand que quel quelle quelles quels qui quoi sont sur un une vous`;
const GERMAN = `auf aus bei das dem den der die ein eine einem einen einer fur im ist mit sich sind und von wann warum welche
  welchem welchen welcher welches wer werden wie wird wo wurde wurden zu zum zur`;
const SPANISH = 'como con cual cuales cuando del donde el es las los para por quien se una';

/** These say what kind of answer is wanted, and a note that gives it seldom holds them. They still count in ranking. */
export const FRAMING_WORDS: ReadonlySet<string> = new Set(
  `again agree agreed current currently decide decided decision decisions details exactly explain guidelines info information
  latest now please policies policy recall remember remind rule rules situation status update updates use used uses
  using usually`.split(/\s+/),
);

/** Folded. They are dropped from a query that has other words, and stay in the index. */
export const STOP_WORDS: ReadonlySet<string> = new Set(
  [ENGLISH, ASKING, FRENCH, GERMAN, SPANISH].join(' ').split(/\s+/),
);

/** Words that only frame a question, so an answer need not hold them. They still count in ranking. */
export const LIGHT_WORDS: ReadonlySet<string> = new Set(
  `able allowed already anyone away back big came can't come don't down else ever get gets give go goes going got happen happens
  i'm i've isn't like long make may might must need needs no not off ok okay one out put really someone something still
  supposed take thing things too up want way went yet`.split(/\s+/),
);
