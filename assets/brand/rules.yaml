# The default voice rules. A team's own rules.yaml has the same form and adds to these: see docs/brand.md.
brand: Frame

terms:
  - rule: tone-smell
    message: A stock opener delays the news.
    suggest: Start with what happened.
    match:
      [it goes without saying, needless to say, without further ado, at the end of the day, look no further, in this day and age,
       i hope this email finds you well, i hope this message finds you well, hope this finds you well, imagine a world, buckle up,
       "let's dive in", "let's dive into", "let's face it", have you ever wondered, gone are the days, we are proud to announce,
       "we're proud to announce", we are pleased to announce, "we're pleased to announce", il va sans dire, sans plus attendre,
       dans un monde en constante évolution, nous sommes ravis, nous sommes ravies, nous sommes fiers, "c'est avec grand plaisir"]
    pattern:
      - '(?:we''re|we are|i''m|i am) (?:so |very |really |super |beyond )?(?:thrilled|excited|delighted|humbled|stoked)(?: to)?'
      - in today's (?:\S+ ){0,2}(?:world|landscape|age|economy|environment)

  - rule: tone-smell
    message: Filler adds words and no meaning.
    suggest: Leave it out.
    match:
      [basically, literally, obviously, truly, honestly, frankly, incredibly, amazingly, insanely, super easy, super simple,
       for all intents and purposes, last but not least, as a matter of fact, to be honest, it is worth noting, "it's worth noting",
       it is important to note, "it's important to note", it should be noted, tout simplement]
    # "Not simply" and "put simply" mean something.
    pattern: simply(?<!(?:not|put|more|as|n't) simply)

  - rule: tone-smell
    message: A hedge leaves the reader unsure what we claim.
    suggest: Say it plainly, or say what is not known.
    match:
      [arguably, may potentially, might potentially, could potentially, may possibly, might possibly, could possibly,
       it could be argued, some might say, we believe that perhaps, pourrait potentiellement]
    pattern: (?:is|are|was|it's|that's) (?:kind|sort) of(?! (?:a|an|the) )

  - rule: tone-smell
    message: This reads like a chatbot.
    suggest: Use the plain word, or leave it out.
    match:
      [delve, delves, delved, delving, rich tapestry, a tapestry of, a testament to, in the realm of, ever evolving, ever changing landscape,
       navigate the complexities, navigating the complexities, embark on a journey, deep dive, "great question!", i hope this helps,
       as an ai, as a language model, plays a pivotal role, plays a crucial role, a treasure trove, "certainly!", "absolutely!"]

  - rule: tone-smell
    message: This knocks down a claim that nobody made.
    suggest: Say what it is.
    pattern: (?:not|isn't|aren't) (?:just|merely) [^.!?\0]{1,60}?[,;:.—–] ?(?:it's|it is|they're|they are|we're|we are)

  - rule: tone-smell
    message: Repeated marks shout.
    suggest: End the sentence with one mark.
    pattern: '[!?]{2,}'

  - rule: tone-smell
    message: A plainer word says the same.
    swap:
      utilize: use
      utilizes: uses
      utilized: used
      utilizing: using
      utilise: use
      utilises: uses
      utilised: used
      utilising: using
      leverage the power of: use
      due to the fact that: because
      at this point in time: now
      each and every: every
      first and foremost: first
      # Advice only: the right word depends on the rest of the sentence.
      leveraging: Say "using", if that is the meaning.
      leverage our: Say "use our", if that is the meaning.
      a plethora of: Say "many" or "much", or give the number.
      a myriad of: Say "many" or "much", or give the number.

  - rule: posturing
    message: Nobody can check this praise.
    suggest: Give the fact behind it, such as a number, a comparison or what the reader can now do.
    match:
      [world class, best in class, best of breed, revolutionary, revolutionize, revolutionizes, revolutionized, revolutionizing,
       revolutionise, revolutionises, revolutionising, seamless, seamlessly, cutting edge, bleeding edge, leading edge, state of the art,
       industry leading, market leading, world leading, industry leader, the leading provider, a leading provider, game changing,
       game changer, groundbreaking, ground breaking, next gen, next-generation, next-level, unparalleled, unrivaled, unrivalled,
       second to none, unbeatable, top notch, one of a kind, effortless, effortlessly, frictionless, blazing fast, blazingly fast,
       lightning fast, supercharge, supercharges, supercharged, turbocharge, synergy, synergies, paradigm shift, transformative,
       visionary, trailblazing, thought leader, thought leadership, enterprise grade, military grade, future proof, bulletproof,
       mind blowing, jaw dropping, breathtaking, the ultimate solution, one stop shop, unlock the power, unlock the potential,
       unlock your potential, unleash, unleashes, harness the power, to the next level, like never before, reimagine, reimagined,
       disruptive technology, innovative solution, innovative solutions, chef de file, de classe mondiale, de calibre mondial,
       révolutionnaire, révolutionnaires, à la fine pointe, inégalé, inégalée, inégalés, inégalées, sans pareil, incontournable,
       avant-gardiste, leader mondial, de nouvelle génération]

  - rule: negative-zero
    message: This sells by absence.
    suggest: Say what the customer gets.
    match:
      [no hassle, no hassles, no fuss, no headaches, no surprises, no catch, no nonsense, no gimmicks, no strings attached, no hidden fees,
       no red tape, no friction, no brainer, hassle free, worry free, stress free, friction free, pain free, without the hassle,
       without the headache, without the headaches, say goodbye to, never worry about, sans tracas, sans souci, sans frais cachés]
    pattern:
      - (?:zero|zéro)[ -](?:friction|hassles?|fuss|stress|effort|headaches?|worries|worry|surprises?|paperwork|fees?|compromises?|tracas|frais|soucis?)
      - no more (?:waiting|paperwork|headaches|hassles?|surprises|guesswork|fees)

  - rule: negative-zero
    message: A run of denials sells by absence.
    suggest: Say what the customer gets.
    case_sensitive: true
    pattern:
      - '(?:No|Zero) [a-z-]+(?: [a-z-]+){0,2}(?:[.!] (?:No|Zero) [a-z-]+(?: [a-z-]+){0,2}){1,9}[.!]'
      - '(?:No|Zero) [a-z-]+(?: [a-z-]+)?(?:, (?:no|zero) [a-z-]+(?: [a-z-]+)?){2,9}[.!]'

  - rule: negative-zero
    message: Zero has no sign.
    suggest: Remove the minus sign, or show the amount before rounding.
    pattern: '[-–](?<=(?:^|[\0 (:=])[-–])(?:[$€£]0(?:[.,]0+)?|0[.,]0+|0(?= ?[%$€]))(?![.,]?\d)|[$€£]-0(?:[.,]0+)?(?![.,]?\d)'

allow:
  [revolutionary war, revolutionary guard, no catch block, no catch clause, seamless steel]

# Capitalised in the middle of a title, these words show Title Case rather than a name.
ordinary_words: >-
  a about access account action add after agenda all an analysis and annual answer any app approach are as at back background be before
  benefit best better big budget build business buy by can card case cash change check choose client close code common company
  complete context contract control core cost could create current customer daily data date day deadline decision delivery design detail do
  does down draft early easy end error every everything example expense experience fast faster feature fee file final finance financial find
  first five flow for forecast four free from full fund future general get global go goal good great grow growth guide has have
  health help here high history home how idea if impact important in income info insight into invoice is issue it item its job just keep key know last late
  launch learn lesson level life limit list long look made make manage market matter may measure member method milestone model money month
  monthly more most move much must my need new next no not note notice now number objective of off offer office on one open option or other
  our out outlook over overview own page paid part partner pay payroll people performance period plan platform point policy policies practice
  price pricing principle privacy problem process product profit program progress project proposal purpose quarter quarterly question quick rate
  read ready real reason record reference release report request research resource result revenue review right risk roadmap role rule run
  sale save schedule scope security see send service set setup share should simple small so source staff start state status step story strategy
  success summary supplier support system take task tax team term test than that the their them these they thing this three time timeline
  tip title to today too tool top transfer trend two type under up update us use user value version view vision was way we week weekly
  were what when where which who why will win with without work workflow world year you your
