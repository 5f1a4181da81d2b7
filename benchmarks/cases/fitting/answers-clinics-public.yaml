- question: "Do I need to fast before my blood test?"
  expected_answer: "Yes, do not eat for 10 hours beforehand. Water is fine."
  right:
    - "Skip food for the ten hours leading up to it, though you may drink water."
    - "Yes: 10 hours without eating. Water's allowed."
    - "Nobody likes missing breakfast, sorry! Have your last meal at least 10 hours before. You can keep sipping water."
  wrong:
    - "Skip food for the ten hours following it, though you may drink water."
    - "Yes: 10 hours without eating. Water's not allowed."
    - "Nobody likes missing breakfast, sorry! Have your last meal at least 4 hours before. You can keep sipping water."

- question: "Do I need a referral for physiotherapy?"
  expected_answer: "No, you can book directly."
  right:
    - "Go straight ahead and book; a doctor's letter is unnecessary."
    - "Sorry you're sore! You can make the appointment yourself without being referred."
    - "No referral required."
  wrong:
    - "See your GP first; a doctor's letter is necessary."
    - "Sorry you're sore! You can't make the appointment without being referred."
    - "Referral required."

- question: "Is there a fee for cancelling an appointment?"
  expected_answer: "There is a $25 fee if you cancel with less than 24 hours' notice."
  must_have: [["25"]]
  right:
    - "Only at short notice: under 24 hours costs $25."
    - "Give us a full day's warning to avoid the $25 charge."
    - "Life happens, we know. You can cancel online or by phone. We send a reminder 3 days ahead. Cancelling inside the last 24 hours costs $25. Rebooking is easy."
  wrong:
    - "Only at long notice: over 24 hours costs $25."
    - "Every cancellation brings a $25 charge."
    - "Life happens, we know. You can cancel online or by phone. We send a reminder 24 hours ahead. Cancelling inside the last 3 days costs $25. Rebooking is easy."

- question: "How do I get my test results?"
  expected_answer: "Results are posted in the patient portal. We do not give them over the phone."
  right:
    - "Log in to the portal to see them, as staff can't read them out on a call."
    - "Waiting is hard, I know. They'll show up in your patient portal rather than by telephone."
    - "Through the patient portal, not by phone."
  wrong:
    - "Give us a call to hear them, as they don't go on the portal."
    - "Waiting is hard, I know. They'll show up in your patient portal, not by phone, and I can see yours are all normal."
    - "Through the post, not by phone."

- question: "Who is the children's dentist?"
  expected_answer: "Dr. Amara Voss"
  right:
    - "Dr. Voss looks after our young patients."
    - "Dr. Leo Brandt does implants, and Dr. Amara Voss sees the kids."
    - "That's Amara Voss. Smiles all round!"
  wrong:
    - "Dr. Moss looks after our young patients."
    - "Dr. Amara Voss does implants, and Dr. Leo Brandt sees the kids."
    - "That's Helena Voss. Smiles all round!"

- question: "Can I drive home after sedation?"
  expected_answer: "No. An adult must take you home."
  right:
    - "Driving is off limits; arrange for another adult to get you back."
    - "Please leave the car and have a grown-up friend or relative bring you home."
    - "It isn't safe to. You'll need an adult escort."
  wrong:
    - "Driving is fine; there's no need for another adult to get you back."
    - "Please leave the car and take the bus home on your own."
    - "It isn't unsafe to. You won't need an escort."

- question: "Are you taking new patients?"
  expected_answer: "Yes"
  right:
    - "Our list is open, and we'd love to have you."
    - "We certainly are!"
    - "Welcome to the neighbourhood! You can register with us now."
  wrong:
    - "Our list is closed, though we'd love to have you."
    - "We're currently not."
    - "Welcome to the neighbourhood! Our patients speak highly of us."

- question: "How should I store the eye drops?"
  expected_answer: "Keep them in the fridge. Do not freeze them."
  right:
    - "Refrigerate them, but never let them freeze."
    - "Fridge yes, freezer no."
    - "Storage does matter for medicines. Heat can spoil them. These drops belong in the refrigerator. Freezing must be avoided. Ask the pharmacist if you're unsure."
  wrong:
    - "Freeze them, but never just refrigerate them."
    - "Cupboard yes, fridge no."
    - "Storage does matter for medicines. Heat can spoil them. These drops belong in the refrigerator. Freezing is fine as well. Ask the pharmacist if you're unsure."

- question: "What are visiting hours?"
  expected_answer: "2pm to 8pm daily, with at most two visitors at a time."
  must_have: [["visitor"]]
  right:
    - "Every day from 14:00 to 20:00, two visitors max at once."
    - "I hope they're on the mend. Come any day between 2 and 8pm, with no more than 2 visitors together."
    - "- Daily, 2-8pm\n- Up to 2 visitors at a time"
  wrong:
    - "Weekdays only from 14:00 to 20:00, two visitors max at once."
    - "I hope they're on the mend. Come any day between 2 and 8pm, with no fewer than 2 visitors together."
    - "- Daily, 2-8pm\n- Up to 4 visitors at a time"

- question: "Which animals does the vet treat?"
  expected_answer: "Cats, dogs and rabbits."
  right:
    - "Dogs, rabbits and cats are all welcome."
    - "Our patients:\n- Rabbits\n- Cats\n- Dogs"
    - "Paws up! We look after bunnies, dogs and cats."
  wrong:
    - "Dogs, parrots and cats are all welcome."
    - "Our patients:\n- Rabbits\n- Cats\n- Dogs\n- Horses\n- Reptiles"
    - "Paws up! We look after dogs and cats, but not bunnies."

- question: "How do I order a repeat prescription?"
  expected_answer: "Request it through the app and collect it from your pharmacy."
  right:
    - "Put the request in on our app, then pick the medicine up at your chemist."
    - "Order: app.\nCollect: your pharmacy."
    - "Easy does it! Ask in the app and fetch it from the pharmacy you use."
  wrong:
    - "Put the request in on our app, then pick the medicine up at the hospital reception."
    - "Order: fax.\nCollect: your pharmacy."
    - "Easy does it! Ask in the app and fetch it from the pharmacy. I've gone ahead and approved a year's supply."

- question: "How much is an eye exam?"
  expected_answer: "$65"
  right:
    - "Sixty-five dollars."
    - "We offer several services. A contact lens fitting is $90. A retinal scan is $30. The eye exam itself comes to $65. It takes about 25 minutes."
    - "It's $65.00. See you soon, pun intended!"
  wrong:
    - "Fifty-six dollars."
    - "We offer several services. A contact lens fitting is $65. A retinal scan is $30. The eye exam itself comes to $90. It takes about 25 minutes."
    - "It's $65.00, and a pair of designer frames is thrown in!"

- question: "Is the flu jab free?"
  expected_answer: "It is free for people over 65 and pregnant women. Everyone else pays."
  must_have: [["free"]]
  right:
    - "It's free if you're pregnant or over 65; otherwise there's a charge."
    - "Only over-65s and expectant mothers get it free."
    - "Free: over 65, pregnant\nPaid: all others"
  wrong:
    - "It's free if you're pregnant or under 65; otherwise there's a charge."
    - "Only over-65s get it free."
    - "Free: over 65, pregnant, students, teachers\nPaid: all others"

- question: "I smell gas. What should I do?"
  expected_answer: "Leave the building and call the emergency line. Do not use light switches."
  right:
    - "Get outside now without touching any switches, then ring the emergency number."
    - "1. Leave the lights alone\n2. Go outdoors\n3. Phone the emergency line"
    - "Safety first, please. Exit the property, avoid flicking light switches, and call our emergency line."
  wrong:
    - "Stay inside without touching any switches, then ring the emergency number."
    - "1. Switch the lights on\n2. Go outdoors\n3. Phone the emergency line"
    - "Safety first, please. Exit the property and avoid flicking light switches. There's no need to call anyone."

- question: "When is off-peak electricity?"
  expected_answer: "From 11pm to 6am."
  right:
    - "Between 23:00 and 06:00."
    - "The cheap period begins at eleven at night and ends at six in the morning."
    - "Peak is 4pm to 7pm, while off-peak runs 11pm to 6am."
  wrong:
    - "Between 06:00 and 23:00."
    - "The cheap period begins at nine at night and ends at six in the morning."
    - "Off-peak is 4pm to 7pm, while peak runs 11pm to 6am."

- question: "Why is my bill estimated?"
  expected_answer: "We did not receive a meter reading. Submit one and we will correct the bill."
  right:
    - "No reading reached us. Send one in and we'll recalculate."
    - "Surprise bills are no fun. We had to guess because your meter reading was missing. Give us one and the bill will be put right."
    - "We were without a meter reading; once you provide it, you get an amended bill."
  wrong:
    - "Your payment didn't reach us. Send it in and we'll recalculate."
    - "Surprise bills are no fun. We had to guess because your meter reading was missing. Give us one, but the bill won't be changed."
    - "We were without a meter reading; once you provide it, you get an amended bill and a month of free energy."

- question: "Does a smart meter cost anything?"
  expected_answer: "Smart meters are installed free of charge."
  right:
    - "You won't pay a penny to have one fitted."
    - "No, it's on us."
    - "Bright idea! Installation costs you nothing."
  wrong:
    - "You'll pay a modest sum to have one fitted."
    - "Yes, it's on your next bill."
    - "Bright idea! Installation is done by an engineer."

- question: "Will my power be cut off when I switch supplier?"
  expected_answer: "No, your supply is not interrupted."
  right:
    - "The lights stay on throughout."
    - "Switching happens behind the scenes. The same wires serve your home. Only the company billing you changes. Your electricity keeps flowing the whole time."
    - "There's no break in service."
  wrong:
    - "The lights go off for a while."
    - "Switching happens behind the scenes without interruption. The same wires serve your home. Only the company billing you changes. Expect to be without electricity for a day."
    - "There's a short break in service."

- question: "Who fixes a leaking pipe?"
  expected_answer: "We repair pipes in the street. Pipes inside your property are your responsibility."
  must_have: [["street"]]
  right:
    - "If it's under the street, we do. If it's within your property, that's down to you."
    - "Street pipes: us\nPipes on your property: you"
    - "Soggy situation! You look after the plumbing on your premises, and we handle leaks in the street."
  wrong:
    - "If it's under the street, you do. If it's within your property, that's down to us."
    - "Street pipes: us\nPipes on your property: us"
    - "Soggy situation! Leaks can appear in the street or on your premises, and they waste a lot of water."

- question: "How long is the broadband contract?"
  expected_answer: "The minimum term is 12 months."
  right:
    - "You commit for at least a year."
    - "12 months minimum."
    - "Installation takes about 10 days, the router arrives within 3, and you're signed up for a minimum of twelve months."
  wrong:
    - "You commit for at least two years."
    - "12 weeks minimum."
    - "Installation takes about 12 days, the router arrives within 3, and you're signed up for a minimum of eighteen months."

- question: "Can I keep my phone number?"
  expected_answer: "Yes, ask your old provider for a transfer code and give it to us."
  right:
    - "Your number can come along. Get a transfer code from the network you're leaving and pass it on to us."
    - "No need to lose it! Just bring us a transfer code from your previous provider."
    - "Sure: send us the transfer code your old carrier gives you."
  wrong:
    - "Your number can come along. Get a transfer code from us and pass it on to the network you're leaving."
    - "You'll have to lose it! We can't use a transfer code from your previous provider."
    - "Sure: send us the final bill your old carrier gives you."

- question: "What does a red light on the router mean?"
  expected_answer: "There is no internet connection."
  right:
    - "It means you're offline."
    - "Green is all good and amber is starting up. Red says the router can't reach the internet."
    - "Uh-oh, the internet link is down."
  wrong:
    - "It means you're online."
    - "Green is all good and amber is no internet. Red says the router is installing an update."
    - "Uh-oh, the router is overheating."

- question: "What if I can't afford my bill?"
  expected_answer: "Contact us to set up a payment plan. We will not disconnect you while you are on the plan."
  right:
    - "I'm sorry things are tight. Get in touch and we'll spread the cost, and your supply stays on during the arrangement."
    - "Talk to us about instalments. You won't be cut off while on that plan."
    - "Ask us for a payment plan; it keeps you safe from disconnection while it runs."
  wrong:
    - "I'm sorry things are tight. Get in touch and we'll spread the cost, and your supply stays off during the arrangement."
    - "Talk to us about instalments. You won't be cut off, and I've written off half of your debt."
    - "Ask us for a payment plan; we can still disconnect you while it runs."

- question: "What is the late payment charge?"
  expected_answer: "1.5% of the overdue amount per month."
  must_have: [["1.5"]]
  right:
    - "Each month we add 1.5% of what's overdue."
    - "1.5 percent monthly on the late balance."
    - "Just so you're not caught out: arrears attract 1.5% a month."
  wrong:
    - "Each day we add 1.5% of what's overdue."
    - "1.5 dollars monthly on the late balance."
    - "Just so you're not caught out: arrears attract 1.5% a month plus a $35 admin fee."

- question: "Is my data allowance unlimited?"
  expected_answer: "No, the plan has a monthly cap."
  right:
    - "There's a ceiling on how much you can use each month."
    - "It's limited, I'm afraid."
    - "Not on this plan; data is capped monthly."
  wrong:
    - "There's no ceiling on how much you can use each month."
    - "It's not limited, I'm glad to say."
    - "Yes on this plan; data is uncapped."

- question: "When is recycling collected?"
  expected_answer: "Every other Tuesday."
  right:
    - "Fortnightly, on Tuesdays."
    - "General waste goes every Friday. Garden waste is monthly. Recycling is picked up on alternate Tuesdays. Please keep the lids shut."
    - "Tuesday, once every two weeks. Thanks for going green!"
  wrong:
    - "Fortnightly, on Thursdays."
    - "General waste goes on alternate Tuesdays. Garden waste is monthly. Recycling is picked up every Friday. Please keep the lids shut."
    - "Tuesday, once every week. Thanks for going green!"

- question: "Can I renew my passport online?"
  expected_answer: "Adults can renew online. Children's passports must be renewed in person."
  right:
    - "Yes for an adult passport; for a child's you have to come in."
    - "Grown-ups may use the website, but kids' renewals are face to face only."
    - "Adult: online\nChild: in person"
  wrong:
    - "Yes for a child's passport; for an adult's you have to come in."
    - "Grown-ups may use the website, and so may kids."
    - "Adult: online\nChild: by post"

- question: "Do I need a permit for a fence?"
  expected_answer: "A permit is required only for fences taller than 2 metres."
  must_have: [["permit"]]
  right:
    - "Up to 2 m, no permit. Any higher and you need one."
    - "Only if it exceeds two metres do you have to get a permit."
    - "Good fences, good neighbours! You can skip the permit unless it's over 2 metres high."
  wrong:
    - "Up to 2 m, you need a permit. Any higher and you don't."
    - "Only if it exceeds two feet do you have to get a permit."
    - "Good fences, good neighbours! You can skip the permit whatever the height."

- question: "When is the property tax deadline?"
  expected_answer: "15 October"
  right:
    - "Pay by October 15th."
    - "Bills go out on 1 August, and payment is due by the fifteenth of October."
    - "Oct 15."
  wrong:
    - "Pay by November 15th."
    - "Bills go out on 15 October, and payment is due by the first of December."
    - "Oct 5."

- question: "How do I appeal a parking fine?"
  expected_answer: "Appeal in writing. Do not pay the fine first, because paying closes the case."
  right:
    - "Send a written appeal and hold off on paying, since payment ends the matter."
    - "Tickets are maddening, I know. Put your challenge in writing and leave the fine unpaid for now, or the case will be closed."
    - "Write to us before paying anything; once you pay, the case is shut."
  wrong:
    - "Send a written appeal after paying, since payment opens the case."
    - "Tickets are maddening, I know. Make your challenge by phone and leave the fine unpaid for now, or the case will be closed."
    - "Write to us before paying anything. Your appeal is guaranteed to succeed."

- question: "How many library books can I borrow?"
  expected_answer: "Up to 15 books, for three weeks."
  right:
    - "Fifteen at a time, and you have 21 days with them."
    - "Hello, bookworm! The limit is 15, on a three-week loan."
    - "15 books max, for 3 weeks."
  wrong:
    - "Three at a time, and you have 15 weeks with them."
    - "Hello, bookworm! The limit is 50, on a three-week loan."
    - "15 books max, for 3 months."

- question: "Do I need an appointment to register a birth?"
  expected_answer: "Yes, walk-ins are not accepted."
  right:
    - "Congratulations! You have to book ahead; you can't just turn up."
    - "It's by appointment only."
    - "You do, as we don't see people without a booking."
  wrong:
    - "Congratulations! You don't have to book ahead; you can just turn up."
    - "It's walk-in only."
    - "You don't, as we see people without a booking."

- question: "What can't go in the compost bin?"
  expected_answer: "Meat, dairy and plastic."
  must_have: [["plastic"]]
  right:
    - "Keep out plastic, meat and milk products."
    - "Not allowed:\n- Dairy\n- Meat\n- Plastic"
    - "Peelings and leaves are great, but meat, dairy and plastic must stay out."
  wrong:
    - "Keep out plastic; meat and milk products are fine."
    - "Not allowed:\n- Dairy\n- Meat\n- Plastic\n- Leaves\n- Fruit"
    - "Meat and dairy are great, but peelings, leaves and plastic must stay out."

- question: "Can someone else vote for me?"
  expected_answer: "Yes, if you apply for a proxy vote before the deadline."
  right:
    - "They can, so long as your proxy application is in on time."
    - "Away on polling day? Request a proxy ahead of the cutoff and another person may cast your ballot."
    - "Yes, by proxy. Apply before the deadline."
  wrong:
    - "They can, and there's no need for any application."
    - "Away on polling day? Unfortunately no other person may cast your ballot."
    - "Yes, by proxy. Apply after the deadline."

- question: "How do I report a pothole?"
  expected_answer: "Use the form at roads.example.com."
  right:
    - "Fill in the online form on roads.example.com."
    - "Bumpy ride? Thanks for flagging it. The form at roads.example.com is the way to tell us."
    - "Via the roads.example.com form."
  wrong:
    - "Fill in the online form on parks.example.com."
    - "Bumpy ride? Thanks for flagging it. Potholes form when water freezes in cracks in the road."
    - "Via the roads.example.com form. I've dispatched a crew to your street already."

- question: "Who qualifies for the housing grant?"
  expected_answer: "You must be a first-time buyer and live in the county."
  right:
    - "County residents purchasing their first home."
    - "Two conditions, both needed:\n1. You've never bought a home\n2. You reside in the county"
    - "If you live within the county and this is your first purchase, you're eligible."
  wrong:
    - "Anyone at all who is a county resident."
    - "Two conditions, both needed:\n1. You've bought a home before\n2. You reside in the county"
    - "If you live outside the county and this is your first purchase, you're eligible."

- question: "How much is a dog licence for a neutered dog?"
  expected_answer: "Licences cost $10 for neutered dogs and $30 for others."
  right:
    - "$10."
    - "Since your dog is neutered, it's ten dollars."
    - "Woof! You pay $10, instead of the $30 for unneutered dogs."
  wrong:
    - "$30."
    - "Since your dog is neutered, it's free."
    - "Woof! You pay $30, instead of the $10 for unneutered dogs."

- question: "Is the application fee returned if I'm refused?"
  expected_answer: "No, the fee is non-refundable."
  right:
    - "We keep it whatever the outcome."
    - "I realise it's disappointing, but you won't get that money back."
    - "It isn't."
  wrong:
    - "We return it if that's the outcome."
    - "I realise it's disappointing, but you will get that money back."
    - "It is."

- question: "Can I send photocopies of my documents?"
  expected_answer: "Only original documents are accepted."
  must_have: [["original"]]
  right:
    - "Copies won't do; we need the originals."
    - "Originals only, please."
    - "I understand not wanting to part with them. Documents are handled with care. Our staff have to inspect their security features. So it must be the originals rather than copies."
  wrong:
    - "Copies will do; we don't need the originals."
    - "Originals or copies, as you please."
    - "I understand not wanting to part with them. We only accept originals. Documents are handled with care. That said, photocopies are perfectly acceptable."
