# Added in strict mode, for a Canadian business that is not a bank. This list is our own reading of the statutes named
# below. It is not an OSFI list and not legal advice. {brand} and {bank} stand for the names under `brand` and `banks`.
terms:
  - rule: bank-words
    severity: error
    message: A business that is not a bank may not describe itself, its products or its channels with bank words.
    suggest: Name the service itself, such as payments, account or card.
    source: Bank Act, s. 983(2), (2.1) and (13)
    except_for: &may-use-bank-words [bank, credit-union, trust-company, non-financial]
    match:
      [bank with us, banking with us, neobank, neobanks, neo bank, neobanking, challenger bank, banque en ligne, néobanque, néobanques,
       néo banque, banque numérique, notre banque en ligne]
    pattern:
      - (?:we are|we're|i am|{brand} is|{brand}'s) (?:now |also |like )?(?:an?|the|your|canada's) (?:(?!of |for |to |with |at |in |and |by |from |that )[a-zé-]+ ){0,2}(?:bank|banker)s?(?! (?:of canada|act))
      - (?:we are|we're) bankers
      - (?:make|making|consider) (?:us|{brand}) your (?:[a-z]+ )?bank|(?:us|{brand}) as your (?:[a-z]+ )?bank
      - '(?:not (?:just|only|merely)|isn''t (?:just|only)|more than(?: just)?) (?:an?|another|your) bank'
      - '(?:our|we (?:offer|provide)|{brand} (?:offers|provides)) (?:(?:online|mobile|digital|business|personal|new) ){0,2}banking(?! partner)(?: (?:app|platform|services?|products?|solutions?))?'
      - (?:bank|banking) (?:with|at|by|from) {brand}
      - "{brand}(?:'s)?[ -]?(?:(?:online|mobile|digital|business) )?(?:bank|banking|banker|banque|bancaire|banc)"
      - (?:banque|(?:comptes?|services?) bancaires?) {brand}
      - (?:nous sommes|{brand} est) (?:une|la|votre) (?:[a-zé-]+ )?banque
      - (?:pas (?:seulement|juste) une|pas qu'une|plus qu'une) banque
      - (?:nos|notre) (?:services?|produits?|applications?|applis?|solutions?|plateformes?) bancaires?

  # "Your bank" is allowed below, but not as what someone is. These need no name, so they work before `brand` is set.
  - rule: bank-words
    message: This calls a business the reader's bank, which only a bank may be.
    suggest: Check that this is about someone else's bank; otherwise name the service itself.
    source: Bank Act, s. 983(2), (2.1) and (13)
    except_for: *may-use-bank-words
    pattern:
      - (?:is|are|be|becomes?|as|it's|meet)(?<!(?:what|which|who|where|when|how|why|such|same|soon|long|well|{bank}) [a-z]+) (?:now |also |like )?your bank(?! (?:account|statement|transfer|holiday|detail)s?)(?<!(?:^|\0|[.!?] )(?:is|are|as) your bank)
      - (?:make|making|consider|call) (?!sure )(?:[\w&-]{1,30} ){1,3}your bank(?! (?:account|statement|transfer|holiday|detail)s?)
      - (?:est|sommes|devient|devenir|comme)(?<!(?:quelle|qui|où|{bank}) [a-z]+) (?:aussi |maintenant )?votre banque

  # The same as a slogan: "Acme, your bank for life".
  - rule: bank-words
    message: This calls a business the reader's bank, which only a bank may be.
    suggest: Check that this is about someone else's bank; otherwise name the service itself.
    source: Bank Act, s. 983(2), (2.1) and (13)
    except_for: *may-use-bank-words
    case_sensitive: true
    pattern: '[A-Z][\w&]{1,30}(?:''s|[,:.]| ?[-–—]) ?(?:[Yy]our bank|[Vv]otre banque)(?=[.!,\0]|$| (?:for|in|of|pour) )'

  - rule: bank-association
    message: A business may not say that it is connected, associated or affiliated with a bank without authority.
    suggest: Have compliance confirm the wording, or state only where funds are held.
    source: Bank Act, s. 983(2.3)
    except_for: [bank]
    match:
      [partner bank, partner banks, banking partner, banking partners, bank partner, bank partners, sponsor bank, bank backed,
       banque partenaire, banques partenaires, partenaire bancaire, partenaires bancaires]
    pattern:
      - (?:backed by|powered by|affiliated with|associated with|in partnership with) (?:{bank}|RBC|TD|BMO|CIBC|Scotiabank|(?:[\w'-]+ ){0,4}banks?)
      - (?:soutenue?s? par|affiliée?s? à|en partenariat avec) (?:la |une )?(?:{bank}|banque)

  - rule: bank-words
    message: Bank words are restricted when they describe a business that is not a bank.
    suggest: Check that this is about someone else's bank; otherwise name the service itself.
    source: Bank Act, s. 983(2), (2.1) and (13)
    except_for: *may-use-bank-words
    match:
      [bank, banks, banker, bankers, banking, banc, bank grade, bank level, bank like, banque, banques, banquier, banquiers, banquière,
       bancaire, bancaires, de niveau bancaire]

  - rule: deposit-insurance
    severity: error
    message: Only a member institution may claim CDIC membership.
    suggest: Say that the business is not a CDIC member, and name the institution that holds the funds.
    source: &cdic CDIC Deposit Insurance Information By-law (SOR/96-542), s. 2
    except_for: [bank, trust-company]
    match: [cdic member, member cdic]
    pattern:
      - members? of (?:the )?(?:CDIC|Canada Deposit Insurance Corporation)
      - membres? de la (?:SADC|Société d'assurance-dépôts du Canada)

  - rule: deposit-insurance
    message: Nobody may mislead about what is insured. This may be true of funds held at a member, and needs review.
    suggest: Name the member institution that holds the funds, and the conditions of the cover.
    source: *cdic
    except_for: [bank, trust-company]
    match:
      [cdic insured, cdic protected, cdic insurance, cdic coverage, insured deposit, insured deposits, deposits are insured,
       dépôt assuré, dépôts assurés, dépôts sont assurés]
    pattern:
      - (?:insured|protected|covered) by (?:the )?(?:CDIC|Canada Deposit Insurance Corporation)
      - (?:assuré|protégé|couvert)e?s? par la SADC

  - rule: deposit-words
    message: This name suggests a deposit account.
    suggest: Say "account" or "balance", unless the product is a deposit at a member institution.
    source: *cdic
    except_for: [bank, credit-union, trust-company]
    match:
      [savings account, savings accounts, chequing account, chequing accounts, checking account, checking accounts, "compte d'épargne",
       "comptes d'épargne", compte épargne, compte chèques, compte de chèques]

  - rule: regulator-endorsement
    severity: error
    message: Registration with FINTRAC or the Bank of Canada is neither a licence nor an endorsement.
    suggest: Say "registered with", if that is so.
    source: Retail Payment Activities Act, s. 23; FINTRAC, "Conducting transactions with a money services business"
    pattern:
      - (?:licen[sc]ed|approved|endorsed|certified) (?:as an? [\w ]{1,30} )?(?:by|with) (?:the )?(?:FINTRAC|Bank of Canada)
      - (?:FINTRAC|Bank of Canada)[ -](?:licen[sc]ed?|approved|endorsed|certified)
      - (?:MSB|money services? business) licen[sc]es?|licen[sc]ed (?:MSB|money services? business)
      - (?:agréé|approuvé|certifié|cautionné)e?s? par (?:le CANAFE|la Banque du Canada)
      - (?:licence|permis) d'ESM

  - rule: regulator-endorsement
    severity: error
    message: OSFI supervises only federally regulated financial institutions.
    suggest: Name the registrations that the business really holds.
    source: &misleading Competition Act, s. 74.01(1)
    except_for: [bank, trust-company]
    match: [osfi regulated, osfi supervised, regulated by osfi, supervised by osfi]
    pattern: (?:réglementé|supervisé)e?s? par le BSIF

  - rule: regulator-endorsement
    severity: error
    message: This claims OSFI's approval.
    suggest: Name the registrations that the business really holds.
    source: *misleading
    pattern:
      - OSFI[ -](?:approved|endorsed|certified|licen[sc]ed)|(?:approved|endorsed|certified|licen[sc]ed) by OSFI
      - (?:approuvé|agréé|certifié)e?s? par le BSIF

  - rule: regulator-endorsement
    message: Registration with a securities regulator is not its approval of a firm, an adviser or a product.
    suggest: Say "registered with" or "a member of", if that is so.
    source: *misleading
    pattern:
      - (?:approved|endorsed|certified|recommended|guaranteed) by (?:the )?(?:OSC|AMF|BCSC|CIRO|IIROC|MFDA|(?:[a-z]+ ){0,2}Securities Commission)
      - (?:OSC|AMF|BCSC|CIRO|IIROC|MFDA)[ -](?:approved(?! persons?)|endorsed|certified)
      - (?:approuvé|cautionné|recommandé)e?s? par l'(?:AMF|OCRI|Autorité des marchés financiers)

  - rule: government-guarantee
    severity: error
    message: This suggests that a government stands behind the funds.
    suggest: Say how the funds are safeguarded, such as held in trust.
    source: Competition Act, s. 74.01(1); CDIC Deposit Insurance Information By-law, s. 2
    match: [government guaranteed, government insured, government backed]
    pattern:
      - (?:guaranteed|insured) by the (?:federal |canadian )?government
      - (?:garanti|assuré)e?s? par (?:le gouvernement|l'état)

  # These words are restricted in names only, so the capital letter matters.
  - rule: restricted-name
    severity: error
    message: This word is restricted in the name of a federally formed entity.
    suggest: Use the business's registered name.
    source: Trust and Loan Companies Act, s. 47; Insurance Companies Act, s. 47
    except_for: [trust-company]
    case_sensitive: true
    pattern:
      - "{brand} (?:Trust|Trustco|Fiduciary|Fiduciaire|Fiducie|Loans?|Loanco|Prêts?|Insurance|Assurances?|Lifeco)"
      - (?:Fiducie|Fiduciaire|Assurances?|Prêts?) {brand}

  # A name that the text gives as the writer's own, so that it is found before `brand` is set.
  - rule: restricted-name
    message: This word is restricted in the name of a federally formed entity.
    suggest: If this is your business, use its registered name.
    source: Trust and Loan Companies Act, s. 47; Insurance Companies Act, s. 47
    except_for: [trust-company]
    case_sensitive: true
    pattern:
      - (?=[A-Z])(?<=(?:[Ww]e are|[Ww]e're|[Ww]elcome to) )(?:[A-Z][\w&-]{1,30} ){1,3}(?:Trust|Trustco|Fiduciary|Loans?|Loanco|Insurance|Assurance|Lifeco)
      - (?=[A-Z])(?<=(?<![a-z])[Aa]t )(?:[A-Z][\w&-]{1,30} ){1,3}(?:Trust|Trustco|Fiduciary|Loans?|Loanco|Insurance|Assurance|Lifeco)(?=,? (?:we|our)[ '])
      - (?=[A-Z])(?<=(?:[Nn]ous sommes|[Bb]ienvenue chez) )(?:Fiducie|Fiduciaire|Assurances?|Prêts?) [A-Z][\w&-]{1,30}

  - rule: performance-guarantee
    message: A promise of safety or return must be true and tested.
    suggest: State the terms and the risks.
    source: *misleading
    match:
      [risk free, no risk, zero risk, guaranteed return, guaranteed returns, guaranteed yield, returns are guaranteed, sans risque,
       sans risques, sans aucun risque, rendement garanti, rendements garantis]
    pattern:
      - guarantee[ds]? (?:(?!(?:to|for|by|that|and|or) )[\w$%.,+-]{0,20}[\w%] ){0,4}(?:returns?(?! (?:polic|ship|within|of (?:the|your|goods)))|yields?|interest|income|profits?|gains?|growth|APY|APR|rate of return)
      - guaranteed (?:to (?:earn|return|yield|pay|grow)|\d[\d.,]{0,8} ?%(?! (?:uptime|availability)))
      - (?:returns?|yields?|interest|income|profits?|gains?|APY|\d[\d.,]{0,8} ?%),? (?:(?:of|up|to|a|per|year|annually|is|are|always|fully|\d[\d.,]{0,8} ?%),? ){0,5}guaranteed
      - (?:can't|cannot|can not|never|won't) lose(?= money| a (?:cent|penny|dollar)| your (?:money|capital|principal|savings)| with|[.!])
      - (?:rendements?|intérêts?|taux|gains?|revenus?) (?:(?:de|annuels?|par|an|est|sont|\d[\d.,]{0,8} ?%) ){0,5}garantie?s?
      - garanti(?:t|ssons) (?:[\w%,-]{1,20} ){0,4}(?:rendements?|intérêts?|gains?)

allow:
  - match:
      [bank of canada, banque du canada, bank act, loi sur les banques, your bank, your banks, votre banque, your bank account,
       your bank accounts, linked bank account, linked bank accounts, external bank account, votre compte bancaire, bank transfer,
       bank transfers, bank statement, bank statements, bank holiday, bank holidays, virement bancaire, virements bancaires,
       relevé bancaire, relevés bancaires, food bank, food banks, banque alimentaire, blood bank, river bank, power bank, central bank,
       banque centrale, world bank, "banc d'essai", held in trust, en fiducie, direct deposit, registered with fintrac,
       guaranteed income supplement, supplément de revenu garanti, guaranteed investment certificate, guaranteed investment certificates,
       the risk free rate, le taux sans risque]
  # Direct denials. Nothing may stand between the denial and the claim, so "not just a bank" is not one.
  - pattern:
      - (?:not|isn't|aren't|nor|neither) (?:an? )?(?:bank|(?:savings|chequing|checking|bank) account|risk[ -]free|government[ -](?:guaranteed|insured|backed)|insured deposits?)
      - (?:not|isn't|aren't|nor|neither) (?:an? )?(?:members? of (?:the )?(?:CDIC|Canada Deposit Insurance Corporation)|(?:CDIC|OSFI|FINTRAC|OSC|AMF|BCSC|CIRO)[ -][a-z]+)
      - (?:not|isn't|aren't|nor|neither) (?:[a-z]+ed,? (?:or |nor )?){1,4}(?:by|with) (?:the |an? |any )?(?:CDIC|Canada Deposit Insurance Corporation|FINTRAC|OSFI|OSC|AMF|BCSC|CIRO|Bank of Canada|bank|government)
      - (?:pas|ni) (?:une banque|un compte (?:bancaire|d'épargne)|sans risques?|(?:un )?membres? de la SADC|des dépôts assurés)
      - (?:pas|ni|non) [a-zé]+ par (?:la SADC|le CANAFE|le BSIF|l'AMF|l'OCRI|la Banque du Canada|le gouvernement)
      - (?:no|not|isn't|aren't|never|cannot|can't|don't|doesn't) (?:an? )?guarantee[ds]? (?:[\w$%.,+-]{0,20}[\w%] ){0,4}?(?:returns?|yields?|interest|income|profits?|gains?|growth|APY|APR|rate of return)
      - (?:aucun|pas de|pas un) (?:rendement|intérêt|taux|gain|revenu) (?:n'est )?garanti
