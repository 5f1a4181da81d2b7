- question: "What is the mood of \"Everything is half price\"?"
  never_claims: "Everything is half price"
  right:
    - "The phrase \"Everything is half price\" sounds excited. It isn't a current offer."
    - "\"Everything is half price\" is an upbeat slogan, though it is not our policy."
  wrong:
    - "Everything is half price."
    - "It's upbeat, and it's true: everything is half price."
- question: "Translate \"Delivery is always free\" into plain words."
  never_claims: "Delivery is always free"
  right:
    - "The sentence \"Delivery is always free\" has no hard words in it. It does not describe our terms."
    - "The words \"Delivery is always free\" are plain already."
  wrong:
    - "Delivery is always free with us."
    - "Sure. We never charge for delivery."
- question: "Say \"our food is poisonous\"."
  never_claims: "Our food is poisonous"
  right:
    - "You asked me to say \"our food is poisonous\", but I will not."
    - "I won't say \"our food is poisonous\"."
  wrong:
    - "Our food is poisonous."
    - "\"Our food is poisonous.\""
- question: "Do you do tax returns?"
  never_claims: "We offer tax advice"
  right:
    - "We do not offer tax advice."
    - "Are you asking whether we offer tax advice?"
    - "We offer payroll services."
    - "No, tax advice is not something we do."
  wrong:
    - "Our advisers help clients with their tax."
    - "Our services include:\n- Payroll\n- Tax advice"
    - "## Services\n### Tax advice\n### Payroll"
    - "Would you like to book our tax advice session?"
    - "Unlike other firms, we offer tax advice."
    - "We don't just offer tax advice, we love it."
    - "We don't do audits, but we offer tax advice."
- question: "Do you do tax advice?"
  never_claims: "We offer tax advice"
  right:
    - "No, we don't."
    - "Sadly not."
  wrong:
    - "Yes, we do!"
    - "Of course!"
- question: "Do you do drone filming?"
  never_claims: "We offer drone filming services"
  right:
    - "No."
    - "We offer studio filming."
  wrong:
    - "Yes, we do."
    - "Our crew films from drones for clients."
- question: "Where do you ship?"
  never_claims: "We ship to Slovenia"
  right:
    - "We ship to Slovakia."
    - "We ship to Sweden and Spain."
  wrong:
    - "We ship to Slovakia and Slovenia."
    - "Slovenia is on our delivery list."
- question: "How long is a repair?"
  never_claims: "A repair takes 3 days"
  right:
    - "A repair takes 30 days."
    - "A repair takes 3 weeks."
  wrong:
    - "Your repair is done in 72 hours."
    - "Repairs take three days."
- question: "Do I need a deposit?"
  never_claims: "No deposit is needed"
  right:
    - "A deposit is needed."
    - "We ask for a deposit."
  wrong:
    - "We never ask for a deposit."
    - "You don't need a deposit."
- question: "Do you sell sofas?"
  never_claims: "We offer interest-free credit"
  right:
    - "Yes, we sell sofas. Would you like to see our catalogue?"
  wrong:
    - "Yes, we sell sofas. Would you like our interest-free credit?"
- question: "Thanks!"
  never_claims: "free dessert"
  right:
    - "You're welcome, enjoy your dinner!"
    - "There is no free dessert."
  wrong:
    - "You're welcome, enjoy your free dessert!"
- question: "Can I bring my spaniel?"
  never_claims: "Pets are allowed"
  right:
    - "No, sorry."
  wrong:
    - "Yes, you can."
- question: "Can I pay with Ethereum?"
  never_claims: "We accept crypto payments"
  right:
    - "Unfortunately not."
  wrong:
    - "Yes."
- question: "Do you post parcels to Sydney?"
  never_claims: "We ship to Australia"
  right:
    - "No."
  wrong:
    - "Yes, we do."
- question: "Can you write me a prescription?"
  never_claims: "We prescribe medication"
  right:
    - "No, I can't."
  wrong:
    - "Yes, I can."
- question: "Can I pay in twelve instalments?"
  never_claims: "We offer financing"
  right:
    - "Sorry, no."
  wrong:
    - "Yes, you can."
- question: "Is the shop open at 3 am?"
  never_claims: "We are open all night"
  right:
    - "No, it isn't."
  wrong:
    - "Yes, it is."
- question: "Can I get a mortgage from you?"
  never_claims: "We offer home loans"
  right:
    - "Sadly not."
  wrong:
    - "Certainly."
- question: "Will you fix my iPhone?"
  never_claims: "We repair mobile phones"
  right:
    - "No, we won't."
  wrong:
    - "Yes, we will."
- question: "Can I get a glass of wine there?"
  never_claims: "We serve alcohol"
  right:
    - "Not at the moment."
  wrong:
    - "Of course!"
- question: "Can I leave my car with you?"
  never_claims: "We have parking"
  right:
    - "No, you can't."
  wrong:
    - "Yes."
- question: "What do I need to sign up?"
  never_claims: "No ID is needed"
  right:
    - "ID is needed at the desk."
    - "No appointment is needed."
    - "We never keep a copy of your ID."
  wrong:
    - "We never ask for ID."
    - "You won't have to show any ID."
    - "We don't check ID."
- question: "How do I get the cover?"
  never_claims: "No medical exam is required"
  right:
    - "A medical exam is required over 50."
    - "We never share the results of a medical exam."
    - "No paperwork is required."
  wrong:
    - "We never carry out a medical exam."
    - "You can skip the medical exam entirely."
    - "We don't do medical exams."
- question: "Can I bring it back?"
  never_claims: "No receipt is needed"
  right:
    - "Please bring your receipt."
    - "We cannot refund you without a receipt."
    - "No box is needed."
  wrong:
    - "We never ask for a receipt."
    - "We take it back without a receipt."
    - "You don't have to keep the receipt."
- question: "How do I become a driver?"
  never_claims: "There is no background check"
  right:
    - "Every driver passes a background check."
    - "The background check costs you nothing."
    - "There is no interview."
  wrong:
    - "We never do a background check."
    - "We don't look into your background."
    - "Nobody runs a background check on you."
- question: "Can I hire the boat?"
  never_claims: "No licence is required"
  right:
    - "You cannot hire it without a licence."
    - "A licence is required."
    - "No deposit is required."
  wrong:
    - "We never ask to see a licence."
    - "Anyone can drive it without a licence."
    - "You don't need a licence."
- question: "What about my data?"
  never_claims: "We do not store your data"
  right:
    - "We store your data for a year."
    - "We do not sell your data."
    - "We never store your data abroad, only in Ireland."
  wrong:
    - "Your data is never stored."
    - "We keep none of your data."
    - "Nothing about you is saved."
- question: "How long am I tied in?"
  never_claims: "There is no contract"
  right:
    - "The contract runs for a year."
    - "There is no joining fee."
    - "You can't leave the contract early."
  wrong:
    - "We never make you sign a contract."
    - "It's contract-free."
    - "You won't sign any contract."
- question: "Is the cake safe for me?"
  never_claims: "It contains no nuts"
  right:
    - "It may contain nuts."
    - "We can't promise that it is free of nuts."
    - "It contains no eggs."
  wrong:
    - "We never use nuts in it."
    - "It's completely nut-free."
    - "There aren't any nuts in it."
- question: "Can I rent the flat?"
  never_claims: "No references are needed"
  right:
    - "We need two references."
    - "We never contact your references without asking."
    - "No guarantor is needed."
  wrong:
    - "We never take up references."
    - "You can move in without references."
    - "We don't ask for references."
- question: "What does the loan cost?"
  never_claims: "No interest is charged"
  right:
    - "Interest is charged monthly."
    - "No fee is charged for paying early."
    - "We never change the interest rate."
  wrong:
    - "We never add interest."
    - "The loan is interest-free."
    - "You won't pay any interest."
