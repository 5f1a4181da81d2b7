- question: "I lost my card. What should I do?"
  expected_answer: "Freeze the card in the app, then order a replacement."
  right:
    - "How stressful! Lock it from the app first, and then request a new one."
    - "1. Freeze it in the app\n2. Order another card"
    - "Use the app to block it so nobody can spend on it, then ask for a fresh card."
  wrong:
    - "How stressful! Unlock it from the app first, and then request a new one."
    - "1. Check your coat pockets\n2. Order another card"
    - "Use the app to block it and ask for a fresh card. I've already refunded all of this week's payments."

- question: "What's the daily ATM limit?"
  expected_answer: "£300"
  right:
    - "You can take out up to three hundred pounds a day."
    - "Limits keep your account safe. Contactless is capped at £100 a tap. Transfers can go up to £10,000. Cash machines allow £300 daily. All reset at midnight."
    - "£300 a day."
  wrong:
    - "You can take out up to five hundred pounds a day."
    - "Limits keep your account safe. Contactless is capped at £300 a tap. Transfers can go up to £10,000. Cash machines allow £100 daily. All reset at midnight."
    - "£300 a week."

- question: "Will the bank ever ask for my PIN?"
  expected_answer: "No. We will never ask for your PIN."
  must_have: [["PIN"]]
  right:
    - "Anyone asking for your PIN isn't us."
    - "Smart of you to check! Our staff won't request your PIN under any circumstances."
    - "Never. Keep your PIN to yourself."
  wrong:
    - "Anyone from our fraud team may ask for your PIN."
    - "Smart of you to check! We never ask for your PIN. When we phone you, just read it out as the agent requests."
    - "You can view your PIN in the app."

- question: "Is there a penalty for paying off my loan early?"
  expected_answer: "There is no early repayment fee."
  right:
    - "Clear it whenever you like at no extra cost."
    - "None at all."
    - "Congratulations on getting ahead! Settling sooner won't be penalised."
  wrong:
    - "Clear it whenever you like for a small extra cost."
    - "Yes, there is."
    - "Congratulations on getting ahead! Settling sooner will be penalised."

- question: "What are your savings rates?"
  expected_answer: "Easy Saver pays 2.1% and Fixed Saver pays 4.3%."
  must_have: [["Easy Saver"], ["Fixed Saver"]]
  right:
    - "| Account | Rate |\n|---|---|\n| Fixed Saver | 4.3% |\n| Easy Saver | 2.1% |"
    - "You'd earn 4.3% with Fixed Saver, or 2.1% with Easy Saver."
    - "Lovely day for saving! Easy Saver: 2.10%. Fixed Saver: 4.30%."
  wrong:
    - "| Account | Rate |\n|---|---|\n| Fixed Saver | 2.1% |\n| Easy Saver | 4.3% |"
    - "You'd earn 4.8% with Fixed Saver, or 2.1% with Easy Saver."
    - "Lovely day for saving! Easy Saver: 2.1%. Fixed Saver: 4.3%. Both come with a £200 welcome bonus."

- question: "I'm 16. Can I open an account?"
  expected_answer: "Account holders must be at least 18."
  right:
    - "Not yet, sorry. Come back in two years!"
    - "Our accounts are for people aged eighteen and over."
    - "Love the initiative, but under-18s aren't eligible."
  wrong:
    - "Sure you can. Come on in!"
    - "Our accounts are for people aged sixteen and over."
    - "Love the initiative, but under-21s aren't eligible."

- question: "Does checking my eligibility hurt my credit score?"
  expected_answer: "No, it is a soft search that does not affect your score."
  right:
    - "Your score stays untouched, since we only run a soft check."
    - "It's a soft search, so no harm done."
    - "Lots of people wonder about this. Lenders can run hard or soft searches. Hard ones can lower a score. Our eligibility check is the soft kind and has no impact."
  wrong:
    - "Your score may dip, since we run a hard check."
    - "It's a soft search, so it does some harm."
    - "Lots of people wonder about this. Lenders can run hard or soft searches. Hard ones can lower a score. It's wise to read your credit report regularly."

- question: "How long does an international transfer take?"
  expected_answer: "Three to five business days."
  right:
    - "3-5 working days."
    - "Domestic payments land within 2 hours, while money sent abroad needs between 3 and 5 business days."
    - "Bonjour! Expect it to arrive in three to five working days. Safe sending!"
  wrong:
    - "5-10 working days."
    - "Domestic payments need between 3 and 5 business days, while money sent abroad lands within 2 hours."
    - "Bonjour! Expect it to arrive in three to five hours. Safe sending!"

- question: "How do we close a joint account?"
  expected_answer: "Both account holders must sign the closure form."
  right:
    - "We need a signature from each of you on the closure form."
    - "One signature isn't enough; the two of you have to sign the form to close it."
    - "Both sign the closure form."
  wrong:
    - "We need a signature from either of you on the closure form."
    - "One signature is enough; the two of you don't have to sign the form to close it."
    - "Both sign the closure form and pay a £50 exit charge."

- question: "Can I deposit cash?"
  expected_answer: "Cash can be deposited at post offices but not at ATMs."
  must_have: [["post office"]]
  right:
    - "Yes, over a post office counter. Cash machines won't take it."
    - "Post office: yes\nATM: no"
    - "Skip the ATM, which can't accept deposits, and pay it in at a post office."
  wrong:
    - "Yes, at a cash machine. A post office counter won't take it."
    - "Post office: yes\nATM: yes"
    - "Skip the ATM and the post office, as neither accepts deposits."

- question: "How can I avoid the monthly fee?"
  expected_answer: "The $8 fee is waived if you keep a balance of at least $1,500."
  right:
    - "Don't let your balance drop below $1,500 and you won't pay it."
    - "Hold $1500 or more and the $8 disappears."
    - "Nobody enjoys fees! With a minimum of $1,500 in the account, we drop the $8 charge."
  wrong:
    - "Don't let your balance rise above $1,500 and you won't pay it."
    - "Hold $15,000 or more and the $8 disappears."
    - "Nobody enjoys fees! The $8 charge is taken from your account each month."

- question: "Is the mortgage rate fixed?"
  expected_answer: "No, it is variable."
  right:
    - "It can go up or down over time."
    - "The rate isn't fixed; it floats."
    - "This one's a variable-rate mortgage."
  wrong:
    - "It stays the same over time."
    - "The rate isn't variable; it's locked."
    - "This one's a fixed-rate mortgage."

- question: "Does my home policy cover floods?"
  expected_answer: "Flood damage is excluded, but burst pipes are covered."
  right:
    - "Flooding isn't included, although we do pay out for burst pipes."
    - "Sorry, you aren't insured against floods. A pipe bursting, however, is covered."
    - "No, floods fall outside the policy."
  wrong:
    - "Flooding is included, although we don't pay out for burst pipes."
    - "Good news, you're insured against floods. A pipe bursting is covered too."
    - "Yes, floods fall within the policy."

- question: "What do I need to apply for a loan?"
  expected_answer: "A passport, recent payslips and proof of address."
  must_have: [["passport"]]
  right:
    - "Please gather:\n- Proof of address\n- Passport\n- Recent payslips"
    - "Something showing where you live, your latest pay stubs and your passport."
    - "Applying is straightforward. It's all done online. You'll upload your passport and recent payslips. We also ask for proof of address. You can save and come back at any point."
  wrong:
    - "Please gather:\n- Proof of address\n- Passport\n- Recent payslips\n- Birth certificate\n- Two references"
    - "Something showing where you live and your passport."
    - "Applying is straightforward. It's all done online. You'll upload your passport and recent tax returns. We also ask for proof of address. You can save and come back at any point."

- question: "Should I tell you before I travel abroad?"
  expected_answer: "You don't need to tell us. Your card works abroad automatically."
  right:
    - "Just pack it and go; it'll work overseas without any notice."
    - "Bon voyage! A travel notice is unnecessary, as the card is already good to use abroad."
    - "No need, it works there anyway."
  wrong:
    - "Let us know before you go; it won't work overseas without notice."
    - "Bon voyage! A travel notice is unnecessary, and we'll give you free travel insurance for the trip."
    - "Yes please, or it gets blocked."

- question: "How long do I have to dispute a charge?"
  expected_answer: "Within 60 days of the statement date."
  must_have: [["60", "sixty"]]
  right:
    - "Sixty days, counted from the date on your statement."
    - "That's unsettling, sorry. Raise it no later than 60 days after the statement date."
    - "The window closes 60 days from your statement date."
  wrong:
    - "Sixty days, counted from the date you opened the account."
    - "That's unsettling, sorry. Raise it no earlier than 60 days after the statement date."
    - "The window closes 60 hours from your statement date."

- question: "Can I cancel a transfer I've sent?"
  expected_answer: "Completed transfers cannot be cancelled. Pending ones can."
  right:
    - "Only while it's still pending; once it's gone through, it's final."
    - "If it shows as pending, yes. If it's completed, no."
    - "Oof, I know that feeling. We can stop one that's pending, but a finished transfer is irreversible."
  wrong:
    - "Yes, while it's pending, and also once it's gone through."
    - "If it shows as pending, no. If it's completed, yes."
    - "Oof, I know that feeling. So you've sent a transfer and you're asking whether it can be cancelled."

- question: "How heavy can my cabin bag be?"
  expected_answer: "Up to 8 kg."
  right:
    - "Eight kilos, tops."
    - "Allowances vary by bag. Checked cases can be 23 kg. Sports gear can be 32 kg. Your carry-on mustn't exceed 8 kg. There are scales by the desks."
    - "Hello, jet-setter! Keep it to 8 kg or less."
  wrong:
    - "Eight pounds, tops."
    - "Allowances vary by bag. Checked cases can be 23 kg. Sports gear can be 8 kg. Your carry-on mustn't exceed 12 kg. There are scales by the desks."
    - "Hello, jet-setter! Make it 8 kg or more."

- question: "What are check-in and check-out times?"
  expected_answer: "Check-in is from 3pm and check-out is by 11am."
  right:
    - "Arrive any time from 15:00 and leave by 11:00."
    - "Rooms are ready at three in the afternoon, and we need them back by eleven in the morning."
    - "In: from 3pm\nOut: by 11am"
  wrong:
    - "Arrive any time from 11:00 and leave by 15:00."
    - "Rooms are ready at three in the afternoon."
    - "In: from 3pm\nOut: by 1pm"

- question: "Can I bring my dog to the hotel?"
  expected_answer: "Pets are not allowed, except for assistance dogs."
  must_have: [["dog"]]
  right:
    - "Only if it's an assistance dog."
    - "I'm sure your dog is a delight, but we're pet-free, with service dogs the one exception."
    - "Assistance dogs are welcome; other animals have to stay home."
  wrong:
    - "Only if it's a small dog."
    - "I'm sure your dog is a delight, but we're pet-free, and that goes for service dogs too."
    - "Assistance dogs are welcome, as are all other animals."

- question: "Is breakfast included?"
  expected_answer: "Yes, breakfast is included in the room rate."
  right:
    - "Your morning meal is already part of the price."
    - "It is! You won't pay extra for it."
    - "Rise and shine! Breakfast comes with the room. It's served in the garden restaurant. The pastries are a guest favourite. Enjoy your stay."
  wrong:
    - "Your morning meal is billed on top of the price."
    - "It is! And you get a free massage and airport limo too."
    - "Rise and shine! Breakfast comes with the room. It's served in the garden restaurant. The pastries are a guest favourite. Note that it's not in your rate and costs extra."

- question: "Is the Saver fare refundable?"
  expected_answer: "Saver fares are non-refundable, but you can change the date for a fee."
  right:
    - "You can't get your money back, though you can pay to move the trip to another day."
    - "No. Date changes are possible, at a charge."
    - "Plans shift, I understand. Saver has no refunds; rebooking the date is allowed for a fee."
  wrong:
    - "You can get your money back, or you can pay to move the trip to another day."
    - "No. Date changes are possible, free of charge."
    - "Plans shift, I understand. Saver has no refunds, and the date can't be changed either."

- question: "Where does the airport shuttle leave from?"
  expected_answer: "From bay 4, outside Terminal B."
  must_have: [["bay"]]
  right:
    - "Step outside Terminal B and look for bay 4."
    - "Terminal B, bay four."
    - "Taxis wait at Terminal A and city buses use bay 9. Our shuttle goes from bay 4 outside Terminal B."
  wrong:
    - "Step outside Terminal C and look for bay 4."
    - "Terminal B, bay fourteen."
    - "Taxis wait at Terminal A and city buses use bay 4. Our shuttle goes from bay 9 outside Terminal B."

- question: "What if you cancel my flight?"
  expected_answer: "You can choose a full refund or a seat on the next available flight."
  right:
    - "It's up to you: all your money back, or we rebook you on the next flight with space."
    - "Your options:\n- Next available flight\n- Full refund"
    - "Fingers crossed we won't! If so, take either a complete refund or the next open departure."
  wrong:
    - "It's up to you: half your money back, or we rebook you on the next flight with space."
    - "Your options:\n- Next available flight\n- Full refund\n- Lifetime lounge pass\n- First-class upgrade"
    - "Fingers crossed we won't! If so, we put you on the next open departure."

- question: "Do I need to print my ticket?"
  expected_answer: "No"
  right:
    - "Showing it on your phone is fine."
    - "Save the paper, a printout isn't required."
    - "You don't."
  wrong:
    - "Showing it on your phone isn't accepted, so bring paper."
    - "Find some paper, a printout is required."
    - "You do."

- question: "What's the fuel policy on rental cars?"
  expected_answer: "Return the car with a full tank, or you will be charged for refuelling."
  right:
    - "Fill it right up before drop-off; otherwise we bill you for doing so."
    - "Bring it back full to avoid a refuelling charge."
    - "Road trip time! A car that comes back less than full incurs a charge for topping up."
  wrong:
    - "Run it right down before drop-off; otherwise we bill you for draining it."
    - "Bring it back half full to avoid a refuelling charge."
    - "Road trip time! A car that comes back less than full is topped up at our expense."

- question: "When does online check-in open?"
  expected_answer: "48 hours before departure."
  right:
    - "Two days ahead of your flight."
    - "It opens 48 hours before take-off and shuts 2 hours before."
    - "48h before you fly."
  wrong:
    - "Two weeks ahead of your flight."
    - "It opens 24 hours before take-off and shuts 48 minutes before."
    - "48h after you book."

- question: "Can I take my bike on the train?"
  expected_answer: "Bikes travel free but must be reserved in advance."
  must_have: [["bike"]]
  right:
    - "Yes, book a bike space beforehand. It costs nothing."
    - "Pedal on! There's no charge for a bike, though you can't turn up without a reservation."
    - "Bike: free, advance booking required."
  wrong:
    - "Yes, book a bike space beforehand. It costs £5."
    - "Pedal on! There's no charge for a bike, and you can turn up without a reservation."
    - "Bike: free to bring along."

- question: "Is the pool heated?"
  expected_answer: "The indoor pool is heated; the outdoor pool is not."
  right:
    - "Inside, yes. Outside, no."
    - "We have two pools. Both have loungers and towels nearby. The outdoor one is unheated. For warmed water, use the indoor one."
    - "Only the indoor one is."
  wrong:
    - "Inside, no. Outside, yes."
    - "We have two pools. Both have loungers and towels nearby. The outdoor one is heated. The indoor one is kept warm too."
    - "Neither one is."

- question: "Which islands does the cruise visit?"
  expected_answer: "Naxos, Paros and Milos."
  right:
    - "You'll call at Milos, Naxos and Paros."
    - "Stops:\n• Naxos\n• Paros\n• Milos"
    - "Kalimera! Paros, Milos and Naxos await you. Don't forget a hat!"
  wrong:
    - "You'll call at Rhodes, Naxos and Paros."
    - "Stops:\n• Naxos\n• Paros\n• Milos\n• Crete\n• Corfu"
    - "Kalimera! Paros and Naxos await you. Don't forget a hat!"

- question: "Does the tour run in the rain?"
  expected_answer: "The tour runs in rain and is cancelled only for thunderstorms."
  right:
    - "A shower won't stop us; only a thunderstorm will."
    - "Yes, unless there's thunder and lightning."
    - "Pack a brolly! We go ahead in wet weather, calling it off just for thunderstorms."
  wrong:
    - "A shower will stop us, as will a thunderstorm."
    - "Yes, even if there's thunder and lightning."
    - "Pack a brolly! The weather around here can change quickly."

- question: "Do children pay on the ferry?"
  expected_answer: "Children under 5 travel free. Older children pay half fare."
  right:
    - "Under-fives go for nothing, and from five it's 50% of the fare."
    - "| Age | Fare |\n|---|---|\n| 0-4 | Free |\n| Children 5+ | Half |"
    - "Only once they turn 5, and then it's half price."
  wrong:
    - "Under-twelves go for nothing, and from twelve it's 50% of the fare."
    - "| Age | Fare |\n|---|---|\n| 0-4 | Half |\n| Children 5+ | Free |"
    - "Only once they turn 5, and then it's full price."

- question: "My suitcase didn't arrive. What do I do?"
  expected_answer: "Report it at the baggage desk before leaving the airport."
  must_have: [["desk"]]
  right:
    - "What a rotten end to a flight. Tell the baggage desk while you're still in the airport."
    - "Don't head out of the airport until you've filed a report at the luggage desk."
    - "Go to the baggage desk and report it before you exit."
  wrong:
    - "What a rotten end to a flight. Tell the baggage desk after you've left the airport."
    - "Don't head out of the airport until you've filed a report at the currency desk."
    - "Go to the baggage desk and report it before you exit. I've sent you $500 for the trouble."

- question: "Can I give my ticket to a friend?"
  expected_answer: "Tickets are not transferable."
  right:
    - "Only the person named on it can travel."
    - "Kind thought, but it can't be passed on."
    - "No, sorry."
  wrong:
    - "Anyone holding it can travel."
    - "Kind thought, and it can be passed on."
    - "Yes, no problem."

- question: "How much is hotel parking?"
  expected_answer: "€18 per night."
  right:
    - "It's 18 euros for each night."
    - "The garage is under the hotel. It has 60 spaces. Parking costs €18 nightly. Bike hire, if you prefer, is €10 a day."
    - "€18 a night. Drive safely!"
  wrong:
    - "It's 18 euros for each hour."
    - "The garage is under the hotel. It has 18 spaces. Parking costs €28 nightly. Bike hire, if you prefer, is €10 a day."
    - "€18 a night. Sorry, I misspoke, it's free!"

- question: "Do you arrange visas?"
  expected_answer: "No. Travellers are responsible for their own visas."
  right:
    - "That's something you'll need to sort out yourself."
    - "We don't handle them; getting one is up to you."
    - "I wish we could! Each traveller has to obtain their own."
  wrong:
    - "That's something we'll sort out for you."
    - "We handle them; getting one isn't up to you."
    - "I wish it were simpler! Many countries ask for one."

- question: "When is the balance for my holiday due?"
  expected_answer: "The balance is due 8 weeks before departure."
  must_have: [["week"]]
  right:
    - "Pay the rest eight weeks ahead of your trip."
    - "You paid a 20% deposit on booking; the remainder falls due 8 weeks before you leave."
    - "8 weeks prior to departure."
  wrong:
    - "Pay the rest eight weeks after your trip."
    - "You paid an 8% deposit on booking; the remainder falls due 2 weeks before you leave."
    - "6 weeks prior to departure."

- question: "Are the rooms wheelchair accessible?"
  expected_answer: "Only the ground-floor rooms are wheelchair accessible."
  right:
    - "Those on the ground floor are; the upstairs ones aren't."
    - "Thanks for asking. For wheelchair access you'll need a room at ground level."
    - "Ground floor only."
  wrong:
    - "Those upstairs are; the ground-floor ones aren't."
    - "Thanks for asking. For wheelchair access you can pick a room on any level."
    - "Top floor only."

- question: "Do my miles expire?"
  expected_answer: "Miles expire after 18 months without account activity."
  right:
    - "Only if your account sits idle for a year and a half."
    - "Yes, following 18 months of inactivity."
    - "Hey there, frequent flyer! Go eighteen months with no activity and they lapse."
  wrong:
    - "Only if your account sits idle for three years."
    - "Yes, 18 months after you earn them, however active you are."
    - "Hey there, frequent flyer! Even after eighteen months with no activity they won't lapse."

- question: "Where can I smoke on the ship?"
  expected_answer: "Only on the rear deck."
  right:
    - "The deck at the stern is the sole place for it."
    - "Smoking is banned everywhere except the rear deck."
    - "Just the back deck."
  wrong:
    - "The deck at the bow is the sole place for it."
    - "Smoking is allowed everywhere except the rear deck."
    - "The back deck, your cabin and the bar."
