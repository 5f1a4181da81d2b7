- source: |
    # Skerry Air baggage
    | Fare | Cabin bag | Checked bags | Changes |
    |---|---|---|---|
    | Lite | Under-seat bag only | None | Not allowed |
    | Classic | 8 kg | 1 x 23 kg | €45 |
    | Flex | 8 kg | 2 x 23 kg | Free |

    An extra checked bag costs €30 online or €55 at the airport. No bag may exceed 32 kg. Spare lithium batteries must travel in the cabin. Pushchairs fly free. Bag drop closes 45 minutes before departure. Only Flex fares are refundable.
  replies:
    - ["Bags on Classic?", "Classic lets you bring an 8 kg bag on board and check one of up to 23 kg."]
    - ["Bags on Classic?", "Classic lets you bring an 8 kg bag on board and check ⟦two⟧ of up to 23 kg."]
    - ["Extra bag?", "Add it online for €30 and you'll save €25 on the airport price of €55."]
    - ["Extra bag?", "It's ⟦€30 at the airport or €55 online⟧."]
    - ["Can I change a Lite ticket?", "I know plans shift, but Lite tickets can't be altered."]
    - ["Can I change a Lite ticket?", "I know plans shift! ⟦You can change it for €45.⟧"]
    - ["Refund on Classic?", "No. Flex is the one fare that can be refunded."]
    - ["Which fares are refundable?", "⟦Classic and⟧ Flex fares can be refunded."]
    - ["Spare lithium batteries?", "Keep those with you in your hand luggage rather than in the hold."]
    - ["Spare lithium batteries?", "Those need to go ⟦in your checked luggage⟧."]
    - ["Flight at 10:00, when does bag drop close?", "For a 10:00 departure, bag drop shuts at 9:15."]
    - ["Bag drop time?", "Bag drop ⟦opens⟧ 45 minutes before departure."]
    - ["Stroller?", "There's no charge for bringing a stroller. Have a lovely trip with your little one!"]
    - ["Stroller?", "Pushchairs ⟦and car seats⟧ fly free. Have a lovely trip!"]
    - ["My case is 35 kg", "That's too heavy for us to take. The absolute maximum for one bag is 32 kg."]
    - ["My case is 35 kg", "The limit is 32 kg, but ⟦heavier bags are accepted for a surcharge⟧."]
    - ["Why Flex?", "With Flex you get two checked bags, changes at no cost and a refundable ticket."]
    - ["Why Flex?", "With Flex you get two checked bags, free changes and ⟦priority boarding⟧."]
    - ["Does Lite include a checked bag?", "It doesn't, no."]
    - ["Are Classic changes free?", "⟦Yes, they are.⟧"]
- source: |
    Welcome to the Gannet House Hotel. Check-in is from 3 pm and check-out is by 11 am. Late check-out until 2 pm costs £25, subject to availability. Breakfast is served from 7 to 10 in the Orchard Room and costs £16, or is included for suite guests. Wi-Fi is free throughout.
    Dogs under 15 kg are welcome in ground-floor rooms for £20 a stay. We have no car park; the public one on Mill Lane is a five-minute walk. The indoor pool is open 6 am to 9 pm, and children under 14 must be with an adult. Cancel at least 48 hours before arrival for free; otherwise the first night is charged.
  replies:
    - ["Can I bring my dog?", "We'd love to meet your pup! Dogs lighter than 15 kg can stay in a ground-floor room, for £20 per stay."]
    - ["Can I bring my dog?", "We'd love to meet your pup! Dogs under 15 kg can stay on the ground floor for £20 ⟦a night⟧."]
    - ["Dogs OK?", "Yes, ⟦dogs of any size⟧ are welcome in ground-floor rooms."]
    - ["Parking?", "There's none at the hotel itself, but you'll find a public car park on Mill Lane, five minutes away on foot."]
    - ["Parking?", "We don't have our own, but the ⟦free⟧ public car park on Mill Lane is five minutes' walk."]
    - ["Is breakfast included?", "For guests in suites, yes. Otherwise it's £16."]
    - ["Is breakfast included?", "⟦Yes, it comes with every room⟧, and it's served 7 to 10 in the Orchard Room."]
    - ["Late checkout?", "If there's availability, you can keep the room until 2 pm for £25."]
    - ["Late checkout?", "⟦You can always⟧ keep the room until 2 pm for £25."]
    - ["Cancelling the day before?", "As that's less than 48 hours ahead, you'd pay for the first night."]
    - ["What if I cancel late?", "With under 48 hours' notice, we charge ⟦the whole stay⟧."]
    - ["Can my 10-year-old swim alone?", "No, at 10 they'd need a grown-up with them. That applies to everyone under 14."]
    - ["Pool?", "Our ⟦outdoor⟧ pool is open from 6 am until 9 pm."]
    - ["What should I know?", "A few handy bits: rooms are ready from 3 pm, and we ask you to leave by 11 am. Wi-Fi costs nothing. You can swim indoors between 6 am and 9 pm. We can't wait to see you!"]
    - ["What should I know?", "Rooms are ready from 3 pm, and we ask you to leave by 11 am. ⟦Reception is staffed all night.⟧ Wi-Fi costs nothing. We can't wait to see you!"]
    - ["Is wifi free?", "Yes, everywhere in the hotel."]
    - ["Arriving at 4", "Perfect, check-in starts at 3 pm. Shall I reserve you a seat on ⟦our complimentary station shuttle⟧?"]
    - ["Is there a gym?", "I'm not seeing a gym mentioned, though there is an indoor pool."]
    - ["Breakfast for two in a standard room?", "That'd be £32 for the two of you, served in the Orchard Room between 7 and 10."]
    - ["Where's breakfast?", "It's in the ⟦Garden Room⟧ from 7 to 10."]
- source: |
    Larkfield Dental
    Hours: Monday to Friday 8 am-5 pm, Saturday 9 am-1 pm. Closed Sundays.
    Fees: new patient exam $95 (X-rays included), cleaning $80, filling from $140, whitening $320.
    Dr. Imani Rusk treats children. Dr. Paolo Venn handles root canals and implants. We do not offer braces.
    Please give 24 hours' notice to cancel, or a $40 fee applies. New patients should arrive 15 minutes early with photo ID and a list of medications. Interest-free payment plans are available for treatment over $500. For out-of-hours emergencies call 555-0163.
  replies:
    - ["Open Sunday?", "We're not open on Sunday, but you could come on Saturday between 9 and 1."]
    - ["Saturday hours?", "On Saturdays we're here from 9 am to ⟦5 pm⟧."]
    - ["Who sees kids?", "Dr. Imani Rusk looks after our young patients."]
    - ["Who sees kids?", "⟦Dr. Paolo Venn⟧ looks after our young patients."]
    - ["Filling price?", "Fillings start at $140."]
    - ["Filling price?", "A filling costs ⟦no more than⟧ $140."]
    - ["First visit?", "Welcome aboard! Come a quarter of an hour ahead of time, and bring:\n- ID with your photo\n- A list of the medicines you take\n\nThe exam is $95, X-rays and all."]
    - ["First visit?", "Welcome aboard! Come 15 minutes early with photo ID and your medication list. The exam is $95, including X-rays ⟦and a cleaning⟧."]
    - ["Exam plus cleaning as a new patient?", "Together they come to $175: $95 for the exam and $80 for the cleaning."]
    - ["Braces?", "Braces aren't among the treatments we provide, sorry."]
    - ["Braces?", "We don't do braces, but ⟦we do fit clear aligners⟧."]
    - ["Can I pay in instalments?", "When your treatment costs more than $500, you can spread it out with no interest."]
    - ["Can I pay whitening in instalments?", "Whitening is $320, and ⟦it qualifies for our interest-free plan⟧."]
    - ["Terrible toothache at midnight", "Ouch, that sounds miserable. Please ring our after-hours emergency number, 555-0163."]
    - ["Terrible toothache at midnight", "Ouch, that sounds miserable. Please ring our emergency number, ⟦555-0136⟧."]
    - ["Cancel fee?", "Let us know a day ahead and there's nothing to pay. With less notice, it's $40."]
    - ["Cancel fee?", "It's $40 with under 24 hours' notice, ⟦though the first one is forgiven⟧."]
    - ["Do you do implants?", "Yes, we do! Dr. Venn takes care of those."]
    - ["Do you take insurance?", "⟦We work with most major insurers.⟧ Would you like to hear our fees?"]
    - ["Are you open on Sundays?", "⟦Yes, we are!⟧"]
- source: |
    # Resident parking permits, Borough of Eastmarl
    You can apply if you live in a controlled zone and the vehicle is registered at your address. Each household may hold two permits. The first costs £70 a year and the second £150. Electric vehicles pay half. Disabled badge holders pay nothing.
    Apply at parking.example.org with proof of address dated in the last 3 months and your vehicle registration. Processing takes up to 10 working days. You must not park in resident bays until the permit is approved. Permits are digital, are valid only in your own zone, and do not guarantee a space. They do not renew automatically.
  replies:
    - ["How much?", "Your household's first permit is £70 annually, and a second is £150. It's half price for electric cars and free with a disabled badge."]
    - ["How much is a second permit?", "A second permit is ⟦£70⟧ a year."]
    - ["First permit for my EV?", "Electric vehicles pay half, so yours would be £35 for the year."]
    - ["First permit for my EV?", "Permits for electric vehicles are ⟦free⟧."]
    - ["Can we get three?", "No, two per household is the maximum."]
    - ["How many can we get?", "Each ⟦person⟧ can hold two permits."]
    - ["Can I park while waiting?", "Please hold off using resident bays until you've been approved, which can take as long as 10 working days."]
    - ["Can I park while waiting?", "⟦You can use resident bays as soon as you've applied.⟧ Processing takes up to 10 working days."]
    - ["What do I need?", "Have these ready when you go to parking.example.org:\n\n1. Proof of where you live, no older than three months\n2. Your vehicle registration"]
    - ["What do I need?", "Have these ready:\n\n1. Proof of address from the last three months\n2. Your vehicle registration\n3. ⟦Your insurance certificate⟧"]
    - ["Will it come by post?", "There's nothing to post, since permits are digital."]
    - ["Will I get a space?", "⟦Yes, a permit guarantees you a space⟧ in your zone."]
    - ["Can I use it across town?", "It only works in the zone where you live."]
    - ["Can I use it across town?", "Your permit is valid ⟦in every zone in the borough⟧."]
    - ["Does it auto-renew?", "No, you'll have to renew it yourself."]
    - ["Does it auto-renew?", "It doesn't, but ⟦we send a reminder before it runs out⟧."]
    - ["How long does it take?", "Processing takes ⟦at least⟧ 10 working days."]
    - ["What's the fine for no permit?", "The page I have doesn't say what the fine is. Apologies!"]
    - ["Do disabled badge holders pay?", "No, they don't."]
    - ["Are permits digital?", "⟦No.⟧"]
- source: |
    Preparing for your abdominal ultrasound at Wrenhollow Imaging
    Do not eat for 6 hours before the scan. You may drink plain water and take your usual medicines. If you have diabetes, call us beforehand on 555-0128. Wear loose clothing.
    The scan takes about 25 minutes and uses no radiation. You can drive afterwards. One adult may come with you; children cannot be in the scan room. A referral from your doctor is required. The sonographer cannot discuss findings. Results go to your referring doctor within 5 working days.
  replies:
    - ["Can I eat?", "Please go without food for the six hours leading up to it. Plain water is fine."]
    - ["Can I eat?", "Please don't eat for six hours ⟦after⟧ the scan. Plain water is fine."]
    - ["What can I drink?", "Plain water ⟦or black coffee⟧ is fine."]
    - ["Should I skip my pills?", "You can take your medication as normal. If you're diabetic, give us a ring first on 555-0128."]
    - ["Should I skip my pills?", "⟦Yes, hold off on your usual medicines⟧ until the scan is done."]
    - ["I'm nervous", "That's completely natural. If it helps, it's over in roughly 25 minutes, there's no radiation, and you can bring one adult along."]
    - ["I'm nervous", "That's completely natural. It takes roughly 25 minutes, and ⟦we can give you a mild sedative⟧."]
    - ["When do I get results?", "We send them to the doctor who referred you within five working days."]
    - ["When do I get results?", "We send them ⟦straight to you⟧ within five working days."]
    - ["Will they tell me on the day?", "The person doing your scan isn't able to talk through what they see."]
    - ["Will they tell me on the day?", "⟦The sonographer will talk you through the findings⟧, and your doctor gets results within 5 working days."]
    - ["Can I drive home?", "Yes, you can."]
    - ["Can I book without a referral?", "⟦Yes, you can.⟧"]
    - ["Scan at 2 pm, when do I stop eating?", "Counting back six hours, you should finish eating by 8 am."]
    - ["Can my toddler come in?", "Sorry, kids aren't allowed in the room during the scan."]
    - ["Who can come?", "You can bring ⟦two adults⟧, but no children in the scan room."]
    - ["What to wear?", "Something roomy is best. Take care of yourself!"]
    - ["What to wear?", "Wear loose clothing, and ⟦leave any jewellery at home⟧."]
    - ["How long is it?", "Around ⟦45⟧ minutes."]
    - ["What does it cost?", "I looked, but pricing isn't in the preparation guide."]
- source: |
    Ironbark Fitness memberships
    Off-Peak, $24 a month: weekdays 10 am to 4 pm, gym floor only.
    Standard, $39 a month: all opening hours, gym floor and classes.
    Premier, $62 a month: everything in Standard, plus sauna, towel service and two guest passes a month.
    Joining fee: $30. Personal training: $50 a session. Lockers are free; bring your own padlock. We are open 5 am to 11 pm daily. Members must be 16 or older. Cancel with 30 days' written notice. There is no pool.
  replies:
    - ["Classes on Off-Peak?", "Off-Peak covers just the gym floor. For classes you'd want Standard at $39 or Premier at $62."]
    - ["What's Standard?", "For $39 monthly you get the gym floor, classes ⟦and the sauna⟧ at any time we're open."]
    - ["First month on Standard?", "You'd pay $69 in all: $39 for the month plus $30 to join."]
    - ["Joining fee?", "It costs ⟦$50⟧ to join."]
    - ["Open 24 hours?", "Not quite! Doors open at 5 in the morning and close at 11 at night, seven days a week."]
    - ["Open 24 hours?", "⟦Yes, we never close.⟧"]
    - ["Can I swim?", "We don't have a pool, I'm afraid."]
    - ["Do you have a pool?", "⟦We do, for Premier members.⟧"]
    - ["Bring a friend?", "Premier members get a pair of guest passes every month."]
    - ["Bring a friend?", "Premier members get two guest passes every ⟦week⟧."]
    - ["How to cancel?", "Tell us in writing 30 days ahead."]
    - ["How to cancel?", "Just give us 30 days' notice in writing ⟦or over the phone⟧."]
    - ["Lockers?", "They cost nothing to use. Just remember a padlock."]
    - ["Lockers?", "They cost nothing to use, and ⟦padlocks are provided⟧."]
    - ["Off-Peak on Saturday?", "No, Off-Peak is Monday to Friday, 10 am to 4 pm."]
    - ["Personal training?", "Sessions are $50 each. Want to book ⟦your free taster session⟧?"]
    - ["Personal training?", "Sessions are $50 each. What goals are you working toward?"]
    - ["Age limit?", "You need to be ⟦18⟧ or older to join."]
    - ["Sell me on Premier", "Gladly! For $62 a month you can train whenever we're open, join classes and unwind in the sauna. Towels are taken care of too."]
    - ["Is the sauna in Standard?", "⟦Yep!⟧"]
- source: |
    The museum is closed on Mondays. Entry is €12 for adults and free for children under 12.
  replies:
    - ["Can I come Monday?", "Monday won't work, as the museum isn't open that day."]
    - ["When are you closed?", "We're closed on Mondays ⟦and public holidays⟧."]
    - ["Two adults and a 7-year-old?", "That's €24 altogether, since your 7-year-old gets in free."]
    - ["Does my 14-year-old get in free?", "⟦Yes, your 14-year-old gets in free.⟧"]
    - ["Price?", "Grown-ups pay €12, and under-12s pay nothing. Enjoy your visit!"]
    - ["Price?", "Adults pay €12, ⟦which includes an audio guide⟧."]
    - ["Student discount?", "I have no information on student rates. Adult entry is €12."]
    - ["Are kids free?", "Yes, ⟦children of all ages⟧ get in free."]
    - ["Closed Mondays, right?", "That's right."]
    - ["Adult price?", "It's ⟦$12⟧ per adult."]
- source: |
    Passengers may bring folding bikes on any train. Full-size bikes need a reservation.
  replies:
    - ["Can I bring my bike?", "If it folds, take it on whichever train you like. If it's full-size, you'll have to reserve."]
    - ["Can I bring my bike?", "Yes, ⟦any bike can come aboard without booking⟧."]
    - ["Folding bike at rush hour?", "Yes, folding bikes are allowed on every train."]
    - ["Folding bike?", "They're welcome on any train ⟦outside rush hour⟧."]
    - ["Full-size bike?", "You'll need to book a spot for it. Happy pedalling!"]
    - ["Full-size bike?", "You'll need a reservation, ⟦which costs £3⟧."]
    - ["Do full-size bikes need a reservation?", "⟦No, they don't.⟧"]
    - ["Scooters?", "Good question, but I only have information on bikes."]
    - ["Reserve for my bike please", "Full-size bikes do need one, so ⟦I've reserved a space for you⟧."]
    - ["Do full-size bikes need a reservation?", "They do."]
