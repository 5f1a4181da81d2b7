- question: "Can I return a swimsuit?"
  expected_answer: "Swimwear can be returned only if the hygiene liner is still attached."
  right:
    - "As long as you haven't peeled off the protective hygiene strip, we'll take it back."
    - "Ahoy! Shame it didn't work out. You can send it back, but not if the hygiene liner has been removed. Happy splashing!"
    - "Yes, provided the liner is in place."
  wrong:
    - "Even if you've peeled off the protective hygiene strip, we'll take it back."
    - "Ahoy! Shame it didn't work out. You can send it back, but not if the price tag has been removed. Happy splashing!"
    - "Yes, swimwear can be returned."

- question: "How much is sofa delivery?"
  expected_answer: "Sofa delivery costs $40."
  right:
    - "$40."
    - "Our charges depend on the item. Cushions and lamps go by courier for $6. Dining tables are $25. Sofas need a two-person crew and cost $40. You choose the day at checkout."
    - "| Item | Delivery |\n|---|---|\n| Chair | $15 |\n| Sofa | $40 |"
  wrong:
    - "$14."
    - "Our charges depend on the item. Cushions and lamps go by courier for $6. Dining tables are $40. Sofas need a two-person crew and cost $65. You choose the day at checkout."
    - "| Item | Delivery |\n|---|---|\n| Chair | $40 |\n| Sofa | $15 |"

- question: "Do gift cards expire?"
  expected_answer: "No"
  right:
    - "They stay valid forever, so take your time."
    - "Nope!"
    - "What a lovely present! There's no use-by date on the balance. Enjoy browsing."
  wrong:
    - "They stay valid for a year, so don't wait too long."
    - "Yep!"
    - "What a lovely present! You can check the balance on our website. Enjoy browsing."

- question: "Which payment methods do you take?"
  expected_answer: "We accept credit cards, bank transfers and cash on delivery."
  must_have: [["cash"]]
  right:
    - "You can pay by:\n- Bank transfer\n- Credit card\n- Cash on delivery"
    - "Hand the courier cash, wire us the money, or put it on a credit card."
    - "Good morning to you! Credit card, cash on delivery and bank transfer all work."
  wrong:
    - "You can pay by:\n- Bank transfer\n- Credit card\n- Cash on delivery\n- Cheque\n- Crypto"
    - "Hand the courier cash or wire us the money."
    - "Good morning to you! Credit card and bank transfer work, but cash on delivery doesn't."

- question: "How do I wash the wool blanket?"
  expected_answer: "Hand wash it in cold water and dry it flat."
  right:
    - "Clean it by hand, keep the water cold, then lay it out to dry."
    - "Wool is a delicate fibre. Heat and rubbing can make it shrink. That's why we suggest a cold hand wash. Afterwards, spread it flat on a towel until dry. It should last you many winters."
    - "1. Hand wash, cold\n2. Dry flat"
  wrong:
    - "Clean it by hand, keep the water hot, then lay it out to dry."
    - "Wool is a delicate fibre. Heat and rubbing can make it shrink. That's why we suggest a cold hand wash. Afterwards, hang it on a line until dry. It should last you many winters."
    - "1. Machine wash, cold\n2. Dry flat"

- question: "When is shipping free?"
  expected_answer: "Shipping is free on orders of at least €60."
  must_have: [["60"]]
  right:
    - "Spend €60 or more and postage is on us."
    - "Once your basket reaches 60 euros, you pay nothing for delivery."
    - "Hiya! Orders under €60 pay for shipping; all others go free."
  wrong:
    - "Spend €60 or less and postage is on us."
    - "Once your basket reaches 60 items, you pay nothing for delivery."
    - "Hiya! Orders of €60 and up go free, and I've added a €10 voucher to your account too."

- question: "Can I change my delivery address?"
  expected_answer: "You can change the address before the order is dispatched."
  right:
    - "Yes, up until the parcel leaves our warehouse."
    - "Typos happen to the best of us! If it hasn't shipped yet, the address can still be edited."
    - "That's possible only while the order is waiting to be sent out."
  wrong:
    - "Yes, once the parcel has left our warehouse."
    - "Typos happen to the best of us! The address can be edited before dispatch, and I've already switched it to your office."
    - "That's not possible, even while the order is waiting to be sent out."

- question: "What is the desk top made of?"
  expected_answer: "Solid oak"
  right:
    - "It's oak all the way through."
    - "The Larkin desk has a solid oak top on steel legs. The matching shelf is pine."
    - "Solid oak, not veneer."
  wrong:
    - "It's walnut all the way through."
    - "The Larkin desk has a solid pine top on steel legs. The matching shelf is oak."
    - "Oak veneer, not solid."

- question: "Do you price match?"
  expected_answer: "No, we do not match competitors' prices."
  right:
    - "I'm afraid our price stays the same even if another shop is cheaper."
    - "Everyone loves a bargain, I get it! Sadly price matching isn't something we do."
    - "We don't."
  wrong:
    - "We'll bring our price down if another shop is cheaper."
    - "Everyone loves a bargain, I get it! We don't match prices. Send me their link, though, and we'll charge you what they do."
    - "We do."

- question: "How long do refunds take?"
  expected_answer: "Refunds reach your original payment method within 7 business days."
  right:
    - "Allow up to seven working days for the money to go back the way you paid."
    - "Waiting on money is no fun. You have 30 days to post an item to us. We email you when it's been checked. The refund is back on your original payment method within 7 business days. Exchanges ship in 2 days."
    - "7 business days at most, to whatever you paid with."
  wrong:
    - "Allow up to seven weeks for the money to go back the way you paid."
    - "Waiting on money is no fun. You have 7 days to post an item to us. We email you when it's been checked. The refund is back on your original payment method within 30 business days. Exchanges ship in 2 days."
    - "7 business days at most, as store credit only."

- question: "Who pays for return postage?"
  expected_answer: "The customer pays return postage unless the item is faulty."
  right:
    - "You do, except when the product is defective."
    - "Faulty item: we pay.\nAny other reason: you pay."
    - "We'll cover it if something's broken; otherwise the cost is yours."
  wrong:
    - "We do, except when the product is defective."
    - "Faulty item: you pay.\nAny other reason: we pay."
    - "You'll always cover it, whether or not something's broken."

- question: "Is the Ridge jacket waterproof?"
  expected_answer: "It is water-resistant but not waterproof."
  must_have: [["water"]]
  right:
    - "It'll shrug off a drizzle, being water-resistant, but a downpour will get through."
    - "No, only water-resistant."
    - "Hello, fellow hiker! The Ridge resists water, though it stops short of being waterproof."
  wrong:
    - "It'll shrug off any downpour, being fully waterproof."
    - "No, it's not even water-resistant."
    - "Hello, fellow hiker! You'd like to know whether the Ridge is waterproof, right?"

- question: "When are you open on weekends?"
  expected_answer: "Saturday 9am to 5pm. Closed on Sunday."
  right:
    - "Drop in on Saturday between nine and five; we don't open Sundays."
    - "| Day | Hours |\n|---|---|\n| Mon-Fri | 8:00-19:00 |\n| Sat | 9:00-17:00 |\n| Sun | Closed |"
    - "Saturdays only, 9 to 5."
  wrong:
    - "Drop in on Sunday between nine and five; we don't open Saturdays."
    - "| Day | Hours |\n|---|---|\n| Mon-Fri | 9:00-17:00 |\n| Sat | 10:00-14:00 |\n| Sun | Closed |"
    - "Saturdays and Sundays, 9 to 5."

- question: "Do I need an account to order?"
  expected_answer: "No, you can check out as a guest."
  right:
    - "Signing up is optional. Just choose guest checkout."
    - "Not at all! Guests can buy without registering."
    - "An account is handy for saving addresses. It also keeps your order history in one place. But it isn't compulsory. Guest checkout is there on the payment page."
  wrong:
    - "Signing up is mandatory. Just register at checkout."
    - "Afraid so! Guests can't buy without registering."
    - "An account is handy for saving addresses. It also keeps your order history in one place. Many of our customers have one. The sign-in link is there on the payment page."

- question: "My vase arrived broken. What now?"
  expected_answer: "Send us a photo of the damage and we will ship a replacement."
  right:
    - "Oh no, how upsetting! Snap a picture of it for us and a new one will be on its way."
    - "We'll replace it once you share a photo of the breakage."
    - "1. Photograph the damage.\n2. Send it to us.\n3. We post another vase."
  wrong:
    - "Oh no, how upsetting! Snap a picture of it for us and a repair kit will be on its way."
    - "We'll replace it once you share a photo of the breakage, and your next order is free."
    - "1. Box up the pieces.\n2. Take them to a store.\n3. We post another vase."

- question: "How long is the blender's warranty?"
  expected_answer: "The motor is covered for 5 years and the jug for 1 year."
  must_have: [["motor"], ["jug"]]
  right:
    - "Five years on the motor, twelve months on the jug."
    - "- Jug: 1 year\n- Motor: 5 years"
    - "Smoothie fans rejoice: the motor has five years' cover, while the jug gets one."
  wrong:
    - "Five years on the jug, twelve months on the motor."
    - "- Jug: 1 month\n- Motor: 5 years"
    - "Smoothie fans rejoice: the motor has five years' cover, and so does the jug."

- question: "Can I use two discount codes?"
  expected_answer: "Only one code can be used per order."
  right:
    - "Codes don't stack, so pick your best one."
    - "Sorry, it's a single code for each purchase."
    - "No, just one."
  wrong:
    - "Codes stack, so enter both."
    - "Sorry, it's a single code for each purchase. Actually, scratch that, two will work fine."
    - "Codes go in the promo box."

- question: "Do these boots run true to size?"
  expected_answer: "They run small, so order a size up."
  right:
    - "They're on the snug side; go one bigger than usual."
    - "Howdy! Most people find them tight, so the next size up is your best bet."
    - "Not quite. Size up, as they come up small."
  wrong:
    - "They're on the roomy side; go one smaller than usual."
    - "Howdy! Most people find them spot on, so your usual size is your best bet."
    - "Not quite. Size down, as they come up small."

- question: "Which courier do you use?"
  expected_answer: "Parcelwing"
  right:
    - "Your order travels with Parcelwing."
    - "We pack everything in our Leeds warehouse. Each box is weighed and labelled. Parcelwing then brings it to you. Their tracking link comes by email."
    - "That'd be Parcelwing!"
  wrong:
    - "Your order travels with Boxhopper."
    - "We pack everything in our Leeds warehouse. Each box is weighed and labelled. A trusted courier then brings it to you. Their tracking link comes by email."
    - "Anyone but Parcelwing!"

- question: "When am I charged for a pre-order?"
  expected_answer: "Your card is charged when the item ships, not when you order."
  right:
    - "We take no money until it's on its way to you."
    - "At dispatch."
    - "Exciting, isn't it? Nothing leaves your account today; payment is collected as we send it out."
  wrong:
    - "We take the money as soon as you order, not when it ships."
    - "At checkout."
    - "Exciting, isn't it? Payment is collected as we send it out, along with a $15 reservation fee."

- question: "Does the granola contain nuts?"
  expected_answer: "Yes, it contains almonds and hazelnuts."
  must_have: [["almond"]]
  right:
    - "It does: hazelnuts and almonds."
    - "Thanks for checking! It isn't nut-free, as the recipe has almonds and hazelnuts."
    - "Nuts in this product:\n* Almonds\n* Hazelnuts"
  wrong:
    - "It does: peanuts and almonds."
    - "Thanks for checking! It is nut-free, as the recipe has no almonds or hazelnuts."
    - "Nuts in this product:\n* Almonds\n* Hazelnuts\n* Cashews\n* Pecans"

- question: "What do I bring to collect my order?"
  expected_answer: "Bring photo ID and your confirmation email."
  right:
    - "Show the email confirming your purchase plus an ID with your picture on it."
    - "The collection desk is by the main entrance. It's usually quietest in the morning. Staff will ask for your confirmation email. They'll also want to see photo identification. See you soon!"
    - "Photo ID + confirmation email."
  wrong:
    - "Show the email confirming your purchase; that's it."
    - "The collection desk is by the main entrance. It's usually quietest in the morning. Staff will ask for your confirmation email. They'll also want to see a utility bill. See you soon!"
    - "Photo ID, confirmation email, payment card and proof of address."

- question: "Do you ship to Norway?"
  expected_answer: "We ship only to Sweden and Denmark."
  right:
    - "Norway is outside our delivery area, sorry."
    - "Hej! Unfortunately not; parcels go just to Denmark and Sweden."
    - "No, Swedish and Danish addresses only."
  wrong:
    - "Norway is inside our delivery area, happily."
    - "Hej! Unfortunately not; parcels go just to Finland and Sweden."
    - "Yes, and Swedish and Danish addresses too."

- question: "Are batteries included?"
  expected_answer: "No, batteries are sold separately."
  right:
    - "You'll have to buy those on their own."
    - "The box comes without them, I'm afraid."
    - "Good thing you asked before the birthday! They're a separate purchase."
  wrong:
    - "You won't have to buy those on their own."
    - "The box comes with them, I'm glad to say."
    - "Good thing you asked before the birthday! It runs on batteries."

- question: "What's the cutoff for next-day delivery?"
  expected_answer: "Order before 2pm for next-day delivery."
  right:
    - "14:00."
    - "Get your order in by two in the afternoon and it's with you tomorrow."
    - "Our phone lines are open until 6pm. Standard delivery takes 3 to 5 days. For next-day, check out no later than 2pm. Couriers start their rounds at 8am."
  wrong:
    - "16:00."
    - "Get your order in after two in the afternoon and it's with you tomorrow."
    - "Our phone lines are open until 2pm. Standard delivery takes 3 to 5 days. For next-day, check out no later than 6pm. Couriers start their rounds at 8am."

- question: "How do I reset my password?"
  expected_answer: "Click \"Forgot password\" on the login page and follow the link we email you."
  right:
    - "Locked out? Ugh. Hit \"Forgot password\" where you sign in, then open the link that lands in your inbox."
    - "1. Go to the login page\n2. Choose Forgot password\n3. Use the emailed link"
    - "The sign-in screen's forgotten-password option emails you a reset link to follow."
  wrong:
    - "Locked out? Ugh. Hit \"Forgot password\" where you sign in, then answer your security questions."
    - "1. Go to the billing page\n2. Choose Forgot password\n3. Use the texted code"
    - "A strong password is long and unique, and you should reset it if anyone else has seen it."

- question: "How much is the Team plan?"
  expected_answer: "$12 per user per month."
  must_have: [["12"]]
  right:
    - "Each seat is $12 monthly."
    - "We have three tiers. Solo is $5 a month. Team costs $12 a month for each user. Enterprise starts at $30 per user. You can compare them at example.com/pricing."
    - "Glad you're considering it! It's 12 dollars a head, every month."
  wrong:
    - "Each seat is $12 yearly."
    - "We have three tiers. Solo is $12 a month. Team costs $20 a month for each user. Enterprise starts at $30 per user. You can compare them at example.com/pricing."
    - "Glad you're considering it! It's 12 dollars a head, every month. We also waive your first month."

- question: "What happens when I cancel?"
  expected_answer: "You keep access until the end of the billing period. After that your account becomes read-only."
  right:
    - "Everything works for the time you've paid for; then you can view but not edit."
    - "Sorry to see you go! Access runs to the close of your billing cycle, when the account turns read-only."
    - "- Until the period ends: full access\n- Afterwards: read-only"
  wrong:
    - "Everything works for the time you've paid for; then your account is erased."
    - "Sorry to see you go! Access runs to the close of your billing cycle, when the account turns read-only. I've already cancelled it for you."
    - "- Until the period ends: read-only\n- Afterwards: full access"

- question: "Does the app work offline?"
  expected_answer: "Yes"
  right:
    - "It does, no connection needed."
    - "Off to the mountains? You can carry on working without internet."
    - "Absolutely."
  wrong:
    - "It doesn't, a connection is needed."
    - "Off to the mountains? You can't carry on working without internet."
    - "Afraid not."

- question: "Who can delete a workspace?"
  expected_answer: "Only the workspace owner."
  must_have: [["owner"]]
  right:
    - "Nobody but its owner."
    - "Roles differ in what they may do. Members create pages. Admins manage invitations. Deleting the whole workspace is reserved for the owner."
    - "You'd have to be the owner to do that."
  wrong:
    - "Anybody but its owner."
    - "Roles differ in what they may do. Members create pages. The owner manages invitations. Deleting the whole workspace is reserved for admins."
    - "The owner, or any admin or editor, can do that."

- question: "What formats can I export to?"
  expected_answer: "CSV, PDF and JSON"
  right:
    - "JSON, CSV or PDF, your pick."
    - "Export options:\n1. PDF\n2. CSV\n3. JSON"
    - "Greetings, data wrangler! Choose CSV for spreadsheets, PDF for printing, or JSON for code."
  wrong:
    - "XML, CSV or PDF, your pick."
    - "Export options:\n1. PDF\n2. CSV\n3. JSON\n4. DOCX\n5. HTML"
    - "Greetings, data wrangler! Choose CSV for spreadsheets or PDF for printing."

- question: "Do I need a card for the trial?"
  expected_answer: "The 14-day trial does not require a credit card."
  right:
    - "No card needed."
    - "You can try us for two weeks without giving any payment details."
    - "Keep your wallet in your pocket! The 14-day trial is card-free."
  wrong:
    - "A card is needed."
    - "You can try us for two months without giving any payment details."
    - "The 14-day trial is card-free. Just note that you must enter a credit card to start it."

- question: "Do you sell my data?"
  expected_answer: "We never sell customer data."
  right:
    - "No. Your information isn't for sale to anybody."
    - "Privacy is a fair thing to worry about. We collect what's needed to run your account. You can review it in Settings. None of it is ever sold."
    - "Never."
  wrong:
    - "Yes. Your information may be sold to partners."
    - "Privacy is a fair thing to worry about. We collect what's needed to run your account. You can review it in Settings. Some of it is sold to advertisers."
    - "Only occasionally."

- question: "What's the largest file I can upload?"
  expected_answer: "Files can be at most 250 MB."
  must_have: [["250"]]
  right:
    - "250 MB."
    - "Anything over 250 megabytes is rejected."
    - "Your total storage is 20 GB, and each file is capped at 250 MB."
  wrong:
    - "250 GB."
    - "Anything under 250 megabytes is rejected."
    - "Your total storage is 250 MB, and each file is capped at 20 MB."

- question: "Can I recover a deleted project?"
  expected_answer: "Deleted projects can be restored from the Trash for 30 days. After that they are gone permanently."
  right:
    - "Deep breath! It sits in the Trash for thirty days and you can bring it back from there. Any later and it's lost for good."
    - "Yes, from the Trash, but only within 30 days."
    - "Restore it from Trash before 30 days pass, as it's then wiped forever."
  wrong:
    - "Deep breath! It sits in the Trash for ninety days and you can bring it back from there. Any later and it's lost for good."
    - "No, deleted projects can't be restored from the Trash."
    - "Restore it from Trash before 30 days pass; after that support can still retrieve it."

- question: "Are new boards public?"
  expected_answer: "New boards are private by default."
  right:
    - "They aren't public unless you make them so."
    - "No, they start out private."
    - "Rest easy, a fresh board is hidden from the world to begin with."
  wrong:
    - "They aren't private unless you make them so."
    - "Yes, they start out public."
    - "Rest easy, a fresh board takes only seconds to create."

- question: "Where is my data hosted?"
  expected_answer: "In Frankfurt, with backups in Dublin."
  must_have: [["Frankfurt"], ["Dublin"]]
  right:
    - "Frankfurt holds the live data and Dublin the backup copies."
    - "Primary: Frankfurt\nBackup: Dublin"
    - "Our servers are in Frankfurt, and we back them up to Dublin. Hope your audit goes well!"
  wrong:
    - "Dublin holds the live data and Frankfurt the backup copies."
    - "Primary: Frankfurt\nBackup: Dublin, Virginia and Singapore"
    - "Our servers are in Frankfurt, and we no longer back them up to Dublin. Hope your audit goes well!"

- question: "When do plan changes take effect?"
  expected_answer: "Upgrades apply immediately. Downgrades apply at the next renewal."
  right:
    - "Moving up is instant; moving down waits until your plan renews."
    - "| Change | When |\n|---|---|\n| Upgrade | Right away |\n| Downgrade | Next renewal |"
    - "You get a higher tier on the spot, whereas a lower one starts with the next billing cycle."
  wrong:
    - "Moving down is instant; moving up waits until your plan renews."
    - "| Change | When |\n|---|---|\n| Upgrade | Right away |\n| Downgrade | Right away |"
    - "You get a higher tier on the spot."

- question: "Is SSO on the Starter plan?"
  expected_answer: "Single sign-on is available only on Enterprise."
  right:
    - "Starter doesn't include it; you'd need Enterprise."
    - "That's an Enterprise exclusive, I'm afraid."
    - "No, Starter has no SSO."
  wrong:
    - "Starter includes it; you don't need Enterprise."
    - "That's a Pro exclusive, I'm afraid."
    - "Yes, Starter has SSO."

- question: "Why am I getting a rate limit error?"
  expected_answer: "You are sending too many requests. Wait and retry more slowly."
  right:
    - "Your calls are coming in too fast. Pause, then try again at a gentler pace."
    - "Errors are annoying, I know. This one protects the service for everyone. It appears when your request volume is too high. Back off for a bit and resend at a lower rate. Our logs page shows your traffic."
    - "Too many requests: wait, then retry with more time between them."
  wrong:
    - "Your calls are coming in too fast. Try again straight away at a quicker pace."
    - "Errors are annoying, I know. This one protects the service for everyone. It appears when your API key has expired. Make a new key and resend the request. Our logs page shows your traffic."
    - "Too many requests: wait, then retry slowly. I've doubled your quota as well."

- question: "How do I reach support?"
  expected_answer: "Email help@example.com. There is no phone support."
  right:
    - "Write to help@example.com, as we don't take calls."
    - "We're email-only: help@example.com."
    - "Top of the morning! No phone line here, but help@example.com gets you to the team."
  wrong:
    - "Write to sales@example.com, as we don't take calls."
    - "We're on the phone or at help@example.com."
    - "Top of the morning! No phone line here, but help@example.com gets you a fix within ten minutes, guaranteed, or your money back."

- question: "Do guests count as paid seats?"
  expected_answer: "No, guests are free."
  right:
    - "Invite guests without adding a cent to your bill."
    - "They aren't billed."
    - "Only members are charged for; guests cost nothing."
  wrong:
    - "Each guest you invite adds a seat to your bill."
    - "They aren't free."
    - "Only guests are charged for; members cost nothing."

- question: "Is there a nonprofit discount?"
  expected_answer: "Registered nonprofits get 30% off annual plans."
  must_have: [["nonprofit"]]
  right:
    - "Yes! If you're a registered nonprofit, yearly plans are 30 percent cheaper."
    - "Thanks for the good you do. Students get 15% off, and registered nonprofits save 30% when billed annually."
    - "30% off annual billing for registered nonprofits."
  wrong:
    - "Yes! If you're a registered nonprofit, monthly plans are 30 percent cheaper."
    - "Thanks for the good you do. Students get 30% off, and registered nonprofits save 15% when billed annually."
    - "30% off annual billing for registered nonprofits, plus a free laptop."

- question: "Where do I find my invoices?"
  expected_answer: "Under Settings, in the Billing tab."
  right:
    - "Settings > Billing."
    - "Tax time? Open your settings and pick Billing; they're all there."
    - "They're listed in the billing section of Settings."
  wrong:
    - "Settings > Security."
    - "Tax time? Invoices are a useful record of everything you've paid."
    - "They're not listed in the billing section of Settings."

- question: "When does the old API shut down?"
  expected_answer: "Version 1 will be retired on 31 March."
  right:
    - "The last day of March."
    - "Version 2 launched on 5 January. It's faster and better documented. We'll switch off v1 on March 31. A migration webinar runs on 12 February."
    - "Mark your calendar: v1 goes dark on March 31st."
  wrong:
    - "The last day of May."
    - "Version 2 launched on 31 March. It's faster and better documented. We'll switch off v1 on September 30. A migration webinar runs on 12 June."
    - "Mark your calendar: v1 goes dark on March 31st. Correction, it's staying on indefinitely."

- question: "Does my subscription renew by itself?"
  expected_answer: "Yes, it renews automatically unless you turn off auto-renew."
  right:
    - "It rolls over on its own until you switch that setting off."
    - "You needn't lift a finger: it renews unless auto-renew is disabled."
    - "Yes, unless you opt out of auto-renewal."
  wrong:
    - "It lapses on its own until you switch that setting on."
    - "You'll need to renew by hand, as there's no auto-renew."
    - "Yes, and you can't opt out of auto-renewal."
