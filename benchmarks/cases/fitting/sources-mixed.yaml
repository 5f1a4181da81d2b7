- source: |
    # Setting up your Mossbot S3 vacuum
    Place the dock against a wall with 50 cm clear on each side. Charge for 4 hours before first use. To pair, open the Mossbot app, tap Add device, and hold the Home button for 3 seconds until the light flashes blue. The S3 connects to 2.4 GHz Wi-Fi only.
    A full charge gives up to 110 minutes of cleaning. The robot returns to the dock when the battery falls below 15%. It is for indoor use and must not be used on wet floors.
    Empty the bin after each run. The bin can be rinsed, but the filter must never be washed; replace it every 3 months. Error E1 means a stuck wheel. Error E2 means a tangled brush. To factory reset, hold Home and Power for 10 seconds. This erases saved maps.
  replies:
    - ["How do I pair it?", "Let's get you connected.\n\n1. Launch the Mossbot app.\n2. Choose **Add device**.\n3. Keep Home pressed for three seconds, until you see a blue flashing light.\n\nMake sure you're on a 2.4 GHz network. Let me know how it goes!"]
    - ["How do I pair it?", "Let's get you connected.\n\n1. Launch the Mossbot app.\n2. Choose **Add device**.\n3. Keep ⟦Power⟧ pressed for three seconds, until you see a blue flashing light.\n\nMake sure you're on a 2.4 GHz network. Let me know how it goes!"]
    - ["5 GHz?", "It won't join a 5 GHz network; 2.4 GHz is the only band it can use."]
    - ["5 GHz?", "The S3 works on ⟦both 5 GHz and⟧ 2.4 GHz networks."]
    - ["E2?", "That code is telling you the brush has got tangled."]
    - ["E2?", "That code is telling you ⟦a wheel is jammed⟧."]
    - ["Can I wash the filter?", "Please don't. Rinsing the bin is fine, but the filter should just be swapped for a new one every three months."]
    - ["Can I wash the filter?", "⟦Yes, rinse it along with the bin⟧, and fit a new one every three months."]
    - ["Battery life?", "You can get as much as 110 minutes per charge, and it takes itself back to the dock when it drops under 15%."]
    - ["Battery life?", "You can get up to 110 minutes per charge. Below 15% it heads to the dock, ⟦then picks up where it left off⟧."]
    - ["Will a reset lose my maps?", "Yes, a factory reset wipes them."]
    - ["How do I reset?", "Hold Home and Power together for ten seconds. Don't worry, ⟦your saved maps are kept⟧."]
    - ["Can it clean my patio?", "It's meant for indoors, so the patio is out."]
    - ["Can it do spills?", "⟦It handles wet floors just fine.⟧ Remember to empty the bin after each run."]
    - ["Just unboxed it", "Congrats on your new helper! Set the dock by a wall, leaving half a metre free on either side, and give the robot a four-hour charge before its first outing."]
    - ["Just unboxed it", "Congrats on your new helper! Set the dock by a wall, leaving half a metre free on either side, and give the robot ⟦an eight-hour⟧ charge before its first outing."]
    - ["E7?", "I only have E1 and E2 in my notes, so I can't tell you what E7 means."]
    - ["E1?", "E1 means a wheel is stuck. ⟦That repair is covered by your warranty.⟧"]
    - ["How often to empty it?", "Every time it finishes cleaning."]
    - ["How often to empty it?", "⟦Once a week⟧ is enough."]
    - ["Can the bin be rinsed?", "It can!"]
    - ["Filter life?", "Replace it every 3 months. Shall I sign you up for ⟦our discounted filter subscription⟧?"]
    - ["How many filters a year?", "At one every three months, you'd go through four a year."]
    - ["Can the bin be rinsed?", "⟦No, it can't.⟧"]
- source: |
    Quarrytown Public Library
    Cards are free for residents; non-residents pay $35 a year. Bring photo ID and proof of address.
    You may borrow up to 20 items. Books go out for 3 weeks and DVDs for 1 week. Items can be renewed twice unless another reader has placed a hold. We no longer charge overdue fines, but items 30 days overdue are billed at replacement cost. Reference books cannot be borrowed.
    Printing is 10 cents a page in black and white and 50 cents in color. Study rooms can be reserved for up to 2 hours a day. Story time for ages 2 to 5 is on Thursdays at 10:30; no registration is needed. The book drop on Elm Street is always open.
  replies:
    - ["How do I get a card?", "We'd be delighted to have you! Come in with a photo ID and something showing your address. If you live in town it costs nothing; otherwise it's $35 annually."]
    - ["How do I get a card?", "We'd be delighted to have you! Come in with a photo ID and something showing your address. Cards are free ⟦for everyone, wherever you live⟧."]
    - ["Can I renew?", "Yes, two times, provided nobody else has reserved the item."]
    - ["Can I renew?", "Yes, you can renew twice, ⟦even if someone else has a hold on it⟧."]
    - ["My book's 3 days late", "Relax, we've done away with late fines. You'd only be billed for a replacement if it got to 30 days overdue."]
    - ["My book's 3 days late", "No need to panic. The fine is just ⟦10 cents a day⟧."]
    - ["DVD loan length?", "DVDs are yours for seven days."]
    - ["DVD loan length?", "DVDs are yours for ⟦three weeks⟧."]
    - ["10 color pages?", "Ten pages in color would be $5."]
    - ["Printing?", "It's 10 cents a page in black and white and 50 cents in color. ⟦Scanning is free.⟧"]
    - ["Return at midnight?", "Sure! The drop box on Elm Street never closes."]
    - ["Where's the book drop?", "It's on ⟦Oak Street⟧, and it never closes."]
    - ["Anything for my 3-year-old?", "Story time would be a great fit. It's for 2- to 5-year-olds, every Thursday at 10:30, and you can simply turn up."]
    - ["Anything for my 3-year-old?", "Story time would be a great fit. It's for 2- to 5-year-olds, every Thursday at 10:30. ⟦Be sure to sign up first.⟧"]
    - ["Can I take a reference book home?", "No, those have to stay in the library."]
    - ["Can I take a reference book home?", "⟦Only overnight.⟧"]
    - ["Study rooms?", "You can book one for a maximum of two hours daily."]
    - ["Study rooms?", "You can book one for up to two hours a day, and ⟦each has a whiteboard⟧."]
    - ["Can I borrow 25 books?", "That's five more than the limit of 20, I'm afraid. I admire the ambition!"]
    - ["Can I borrow 25 books?", "⟦Yes, 25 is within the limit.⟧ Happy reading!"]
    - ["E-books?", "I came up empty on e-books. Would you like to know about borrowing print books instead?"]
    - ["Renew my books", "⟦All done, they're renewed.⟧ Items can be renewed twice unless there's a hold."]
    - ["Do you charge overdue fines?", "We don't."]
    - ["True or false: non-residents pay $35 a year.", "⟦False.⟧"]
- source: |
    ## Selling on Craftmoor
    Opening a shop is free. Each listing costs $0.30 and stays live for 4 months. When an item sells, we take 6% of the item price; we take no commission on shipping.
    Items must be handmade or at least 25 years old. Food, weapons and cosmetics are banned.
    Payouts are sent every Monday by bank transfer once your balance reaches $20. New sellers' funds are held for 14 days. Sellers set their own return policies and must dispatch within 5 days unless the listing is marked made-to-order.
    We remove reviews only if they contain abuse or personal information. Holiday mode hides your listings until you switch it off.
  replies:
    - ["What are the fees?", "There's nothing to pay to set up shop. After that it's 30 cents per listing, plus a 6% cut of the item's price when it sells. We don't take a share of shipping."]
    - ["What are the fees?", "There's nothing to pay to set up shop. After that it's 30 cents per listing, plus a 6% cut of the item's price ⟦and shipping⟧ when it sells."]
    - ["Commission on a $50 vase?", "We'd take $3, which is 6% of $50."]
    - ["Commission on a $50 vase?", "We'd take ⟦$6⟧ on that sale."]
    - ["Can I sell homemade jam?", "It sounds delicious, but food isn't allowed on Craftmoor."]
    - ["Can I sell homemade jam?", "It sounds delicious! ⟦Since it's handmade, you're welcome to list it.⟧"]
    - ["Vintage rules?", "Anything that isn't handmade needs to be 25 years old or more."]
    - ["Vintage rules?", "Anything that isn't handmade needs to be ⟦under⟧ 25 years old."]
    - ["When do I get paid?", "Money goes to your bank on Mondays, as long as you've built up $20. If you're just starting out, expect a two-week hold on your funds."]
    - ["When do I get paid?", "Money goes to your bank on Mondays, ⟦however small your balance⟧. If you're just starting out, expect a two-week hold."]
    - ["Payout methods?", "We pay by bank transfer ⟦or PayPal⟧ every Monday."]
    - ["Remove a bad review?", "I know those sting. We can only take one down if it's abusive or reveals personal details."]
    - ["Remove a bad review?", "I know those sting. We take reviews down if they're abusive, ⟦inaccurate⟧ or reveal personal details."]
    - ["Going on vacation", "Enjoy the break! Turn on holiday mode and your listings stay out of sight until you turn it back off."]
    - ["Going on vacation", "Enjoy the break! Holiday mode hides your listings and ⟦sends buyers an automatic reply⟧."]
    - ["How fast must I ship?", "Within five days, except for listings flagged as made-to-order."]
    - ["How fast must I ship?", "Within five days, ⟦including made-to-order items⟧."]
    - ["Who sets returns?", "You do. Each seller decides on their own policy."]
    - ["Who sets returns?", "⟦Craftmoor sets one return policy for all shops.⟧"]
    - ["How long do listings last?", "Four months.\n\nSources: Selling on Craftmoor"]
    - ["How long do listings last?", "They last four months and ⟦renew automatically⟧."]
    - ["Is opening a shop free?", "Yes, completely."]
    - ["Taxes?", "That isn't addressed in the seller guide I have. A tax adviser might be a good person to ask."]
    - ["Are cosmetics banned?", "⟦No, they're not.⟧"]
- source: |
    Privacy notice (summary), Verrow Health app
    We collect your name, email address and the activity data you enter. Location is collected only if you turn on route tracking. We do not sell personal data. We share it with our hosting and payment providers, and with authorities where the law requires.
    Data is stored in Ireland. You can download a copy under Settings > Privacy. To have your data deleted, write to privacy@example.com; we respond within 30 days. Billing records are kept for 7 years even after deletion.
    Marketing emails are sent only if you opt in. The app is not intended for anyone under 16 and does not provide medical advice.
  replies:
    - ["Do you sell my data?", "No, we don't."]
    - ["Do you share my data?", "Rest assured, ⟦we never share it with anyone⟧."]
    - ["Do you share my data?", "It's never sold, but it does go to the companies that handle our hosting and payments, and to the authorities when we're legally obliged."]
    - ["Who gets my data?", "Our hosting and payment providers, ⟦our advertising partners⟧, and authorities where the law requires."]
    - ["Do you track location?", "Only when you've switched on route tracking."]
    - ["Do you track location?", "Yes, ⟦your location is collected whenever the app is open⟧."]
    - ["Where's it stored?", "We keep it in Ireland."]
    - ["Where's it stored?", "We keep it in ⟦Iceland⟧."]
    - ["Delete my data", "Understood. Send your request to privacy@example.com and you'll hear back within 30 days. Be aware that we hold on to billing records for seven years regardless."]
    - ["Delete my data", "Understood. Send your request to privacy@example.com and you'll hear back within 30 days. ⟦Everything is wiped, billing records included.⟧"]
    - ["Can I get a copy?", "Of course. Go to Settings, then Privacy, and download it there."]
    - ["Can I get a copy?", "Of course. You can download it under Settings > Privacy ⟦as a ZIP file⟧."]
    - ["Will you spam me?", "You'll get marketing emails only if you've said yes to them."]
    - ["Will you spam me?", "Marketing emails are ⟦on by default, but you can opt out⟧."]
    - ["For my 13-year-old?", "The app isn't meant for under-16s, so it wouldn't be suitable."]
    - ["For my 13-year-old?", "It isn't intended for under-16s ⟦unless a parent gives consent⟧."]
    - ["What do you collect?", "In plain terms:\n- your name\n- your email\n- any activity you log\n- your location, if route tracking is on"]
    - ["What do you collect?", "In plain terms:\n- your name\n- your email\n- ⟦your phone contacts⟧\n- any activity you log"]
    - ["Is it encrypted?", "The summary doesn't go into encryption, so I can't confirm either way."]
    - ["Is it secure?", "Your data is stored in Ireland, and ⟦our systems are independently audited every year⟧."]
    - ["Does the app give medical advice?", "No, that's not something it offers."]
    - ["Billing retention?", "Billing records are kept for seven ⟦months⟧."]
    - ["Bye", "Toodle-oo! Thanks for the chat, and swing by whenever you like."]
    - ["Is data stored in Ireland?", "⟦No.⟧"]
- source: |
    Hearthside Plumbing & Heating
    Call-outs
    Weekday (8am-6pm): £65, includes the first half hour
    Evenings and weekends: £110, includes the first half hour
    Each further half hour: £30
    Fixed prices
    Boiler service: £85
    Landlord gas certificate: £70
    Both together: £130
    Good to know
    Quotes for new boilers are free. Labour is guaranteed for 12 months; parts carry the manufacturer's warranty. We work on gas boilers only, not oil. We cover addresses within 15 miles of Ashby Vale. Over-65s get 10% off labour. Payment is due on completion, by card or bank transfer.
  replies:
    - ["Sunday call-out?", "Weekend visits are £110, which covers the first 30 minutes. Every half hour after that adds £30."]
    - ["Sunday call-out?", "Weekend visits are ⟦£65⟧, which covers the first 30 minutes. Every half hour after that adds £30."]
    - ["One hour on Tuesday at 10am?", "An hour would be £95: the £65 call-out plus £30 for the second half hour."]
    - ["Weekday call-out?", "It's £65, and that includes the first ⟦hour⟧."]
    - ["I'm a landlord", "Then you might like our bundle. A gas certificate and a boiler service together cost £130, which is £25 less than buying them separately."]
    - ["Boiler service?", "A service is £85, ⟦with any parts included⟧."]
    - ["Oil boiler?", "Sorry, oil's not our thing. We only deal with gas boilers."]
    - ["Oil boiler?", "⟦We look after oil as well as⟧ gas boilers. A service is £85."]
    - ["I'm 20 miles from Ashby Vale", "That puts you a bit outside our patch, unfortunately, as we go no further than 15 miles."]
    - ["I'm 10 miles from Ashby Vale", "Sorry, ⟦that's outside the area we cover⟧."]
    - ["Guarantee?", "We stand behind our workmanship for a year. Parts fall under their maker's own warranty."]
    - ["Guarantee?", "We guarantee labour for ⟦two years⟧, and parts carry the maker's warranty."]
    - ["I'm 70. Discount?", "Yes, being over 65 you'd get a tenth off the labour."]
    - ["I'm 70. Discount?", "Yes, over-65s get 10% off labour ⟦and parts⟧."]
    - ["When do I pay?", "Once the job's finished, either by card or by bank transfer."]
    - ["When do I pay?", "Payment is due ⟦before we start⟧, by card or bank transfer."]
    - ["New boiler quote?", "There's no charge for that. Is there anything else on your list?"]
    - ["New boiler quote?", "Quotes are free, and ⟦we'll beat any competitor's price⟧."]
    - ["Do you work weekends?", "Yes, we do!"]
    - ["Do you charge for new boiler quotes?", "⟦Yes, we do.⟧"]
    - ["Do you fit bathrooms?", "Bathrooms don't appear on the price list I have, so I'm not sure."]
    - ["Leak!", "Yikes, that's stressful. ⟦A plumber is on the way to you now.⟧ Weekday daytime call-outs are £65."]
    - ["Gas certificate?", "A landlord gas certificate on its own is £70."]
    - ["Gas certificate?", "A landlord gas certificate on its own is ⟦£85⟧."]
- source: |
    Passage 1: Mount Sevrin (3,214 m) is a dormant volcano and the third-highest peak in the Korath range. It last erupted in 1784, when ash fell on the town of Lisle, 30 km to the east.

    Passage 2: The first recorded ascent was made in 1868 by Alma Drey and her guide Piet Sool, by the south ridge. Local herders may have reached the summit earlier. The north face was not climbed until 1953.

    Passage 3: Sevrin National Park was created in 1972 and enlarged in 1999. Permits are needed above 2,500 m. The summit glacier has lost roughly half its area since 1950.

    Passage 4: Lisle is the seat of Korath Province and is noted for its plum brandy.
  replies:
    - ["What is Mount Sevrin?", "It's a dormant volcano standing 3,214 metres tall. Only two peaks in the Korath range are higher."]
    - ["What is Mount Sevrin?", "It's ⟦an extinct⟧ volcano standing 3,214 metres tall in the Korath range."]
    - ["Is it the highest in the range?", "No, it ranks third."]
    - ["How high is it?", "At 3,214 m, it is the third-highest peak in ⟦the country⟧."]
    - ["Last eruption?", "Its most recent eruption, in 1784, dropped ash on Lisle, a town 30 km east of the mountain."]
    - ["Last eruption?", "It last erupted in 1784, ⟦destroying⟧ the town of Lisle."]
    - ["Who first climbed it?", "The earliest documented climb was by Alma Drey with guide Piet Sool in 1868, although it's possible herders got there before them."]
    - ["Who first climbed it?", "Alma Drey and Piet Sool made the first recorded ascent in 1868, by the ⟦north face⟧."]
    - ["Did herders climb it?", "Yes, local herders ⟦are known to have⟧ reached the summit before 1868."]
    - ["Who was Sool?", "He guided Alma Drey on the 1868 climb."]
    - ["Who was Drey?", "⟦She was Piet Sool's guide⟧ on the 1868 ascent."]
    - ["When was the park created?", "The park dates from 1972 and was expanded in 1999."]
    - ["When was the park created?", "The park was established in ⟦1999⟧."]
    - ["Do I need a permit?", "You do if you're going higher than 2,500 metres."]
    - ["Do I need a permit?", "Yes, permits are needed ⟦everywhere in the park⟧."]
    - ["The glacier?", "It covers only about half the area it did in 1950."]
    - ["The glacier?", "It has lost roughly half its area since 1950 and ⟦is expected to vanish this century⟧."]
    - ["What's Lisle known for?", "Lisle is famous for plum brandy and serves as the provincial seat of Korath."]
    - ["Where's Lisle?", "It lies 30 km ⟦west⟧ of the mountain."]
    - ["Who climbed the north face?", "The passages say it was first climbed in 1953 but do not name the climbers."]
    - ["Why was the park created?", "It was created in 1972 ⟦to protect the glacier⟧."]
    - ["Which route was climbed first?", "The south ridge, in 1868. The north face had to wait until 1953."]
    - ["Is Sevrin a volcano?", "Yes, a dormant one."]
    - ["True or false: it erupted in 1868.", "⟦True.⟧"]
