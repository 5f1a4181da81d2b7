- source: |
    # Returns at Fennick & Loam
    You may return unworn items within 45 days of delivery, provided the tags are still attached. Swimwear and earrings are final sale.
    Start a return from Account > Orders. A $6 label fee is deducted from refunds; exchanges ship free. Refunds go to the original payment method 5 to 7 business days after the parcel reaches our warehouse. Gifts are refunded as store credit only.
    Items bought online cannot be returned in our stores.
  replies:
    - ["How long do I have to return a coat?", "You've got 45 days from the day it arrives, as long as it hasn't been worn and still has its tags."]
    - ["How long do I have to return a coat?", "You've got 45 days from ⟦the day you place the order⟧, as long as it's unworn with the tags on."]
    - ["Can I send back a bikini?", "Ah, I wish I had better news. Swimwear is final sale, so that one can't come back to us."]
    - ["Can I send back earrings?", "Sorry they weren't quite right! ⟦Earrings can be sent back within 45 days⟧. Just head to Account > Orders."]
    - ["My dress was $80. What will I get back?", "Once the $6 label fee comes off, you'd receive $74 on whatever you paid with."]
    - ["My dress was $80. What will I get back?", "You'd receive ⟦the full $80⟧ on whatever you paid with."]
    - ["Can I return a web order in a shop?", "No."]
    - ["Do exchanges ship free?", "Yes, they do!"]
    - ["Can I return a web order in a shop?", "⟦Yes, you can!⟧"]
    - ["How do returns work?", "Here's how it works:\n\n1. Open **Account > Orders** and start the return.\n2. Send the item back unworn, tags on.\n3. Expect your money 5–7 business days after it gets to our warehouse.\n\nGive me a shout if you get stuck."]
    - ["How do returns work?", "Here's the process:\n\n1. Open **Account > Orders** and start the return.\n2. ⟦A courier collects the parcel from your home.⟧\n3. Your refund follows 5–7 business days after it gets to our warehouse."]
    - ["It was a present. Can I get cash?", "I'm afraid not. For presents, we can only give you credit to spend with us.\n\nSources: Returns"]
    - ["It was a present. What do I get?", "Presents are refunded as store credit, ⟦which never expires⟧. Hope you find something you love!"]
    - ["I want my money back for these jeans", "I completely understand. ⟦I've started the return for you.⟧ Refunds go to your original payment method."]
    - ["Do you do alterations?", "I couldn't find anything about alterations in the information I have. Is there something about returns I can help with?"]
    - ["It came 20 days ago, unworn and tagged. Is it too late for this shirt?", "Not at all! At 20 days you're comfortably inside the 45-day window."]
    - ["When will I be refunded?", "Allow 5 to 7 business days after ⟦you drop the parcel off⟧. Thanks for bearing with us!"]
    - ["Is there a fee?", "Swapping an item costs nothing in shipping, but if you want your money back we keep $6 for the label."]
    - ["Is there a fee?", "We take $6 off refunds for the label, ⟦plus a small restocking charge⟧. Exchanges ship free."]
    - ["What can't be returned?", "Swimwear, ⟦underwear⟧ and earrings are all final sale."]
    - ["I cut the tags off. OK?", "No worries, ⟦the tags don't need to be attached⟧. Just make sure it's unworn."]
    - ["I cut the tags off. OK?", "Oh, that's frustrating. Unfortunately, our policy requires the tags to still be on for a return."]
- source: |
    ## Delivery options
    | Method | Time | Cost |
    |---|---|---|
    | Economy | 6-9 business days | $3.95 |
    | Priority | 2-3 business days | $11.50 |
    | Overnight | Next business day | $27.00 |

    Economy is free on orders over $65. Overnight orders must be placed before 1 pm Central and cannot go to PO boxes. Tallowbrook Goods ships only to the US and Canada. Canadian customers pay any import duties. A tracking link is emailed when the order leaves the warehouse.
  replies:
    - ["Do you ship to Germany?", "Sadly we don't ship to Germany. Our deliveries are limited to the United States and Canada."]
    - ["Where do you ship?", "We deliver across the US, Canada ⟦and Mexico⟧. Where's your parcel headed?"]
    - ["How much is Priority?", "Priority runs $11.50 and takes two to three business days."]
    - ["How much is Priority?", "Priority runs ⟦$27.00⟧ and takes two to three business days."]
    - ["My cart is $72. Is shipping free?", "Lucky you! $72 clears the $65 threshold, so Economy delivery is on us."]
    - ["My cart is $48. Is shipping free?", "Good news, ⟦your $48 order qualifies for free Economy delivery⟧."]
    - ["Is shipping free?", "Yes, ⟦all shipping methods are free⟧ once you spend over $65."]
    - ["What are my options?", "You have three to pick from:\n- **Economy**: $3.95, 6–9 business days\n- **Priority**: $11.50, 2–3 business days\n- **Overnight**: $27, next business day\n\nWhich suits you best?"]
    - ["What are my options?", "You can choose from:\n- **Economy**: $3.95, ⟦3–5 business days⟧\n- **Priority**: $11.50, 2–3 business days\n- **Overnight**: $27, next business day"]
    - ["I need it tomorrow", "Let's see what we can do. Overnight arrives the next business day for $27. Get your order in ahead of 1 pm Central, and use an address that isn't a PO box."]
    - ["What's the overnight cutoff?", "You'll need to order before 1 pm ⟦Eastern⟧. Fingers crossed you make it!"]
    - ["Who pays customs in Toronto?", "Any import duties on a Canadian order would be your responsibility."]
    - ["Who pays customs in Toronto?", "⟦We take care of import duties⟧ for our Canadian customers."]
    - ["How do I track it?", "Keep an eye on your inbox: we send a tracking link once your package is on its way out of our warehouse."]
    - ["How do I track it?", "We'll email ⟦and text⟧ you a tracking link when it leaves the warehouse."]
    - ["True or false: Overnight can go to a PO box.", "False."]
    - ["True or false: Economy takes 2-3 business days.", "⟦True.⟧"]
    - ["Which is cheapest?", "That would be Economy at $3.95, and it drops to nothing if you spend more than $65."]
    - ["Which is cheapest?", "Economy, at $3.95. Would you like to add ⟦our free gift wrapping⟧?"]
    - ["Which carrier do you use?", "Hmm, the details I have don't name a carrier. Sorry I can't be more useful on that one."]
    - ["Which carrier do you use?", "⟦Our parcels travel with UPS⟧, and you'll get a tracking link by email."]
    - ["How much more is Overnight than Priority?", "It's $15.50 more: $27.00 versus $11.50."]
- source: |
    Product: Orvane K2 Kettle
    Price: $79
    Capacity: 1.5 L
    Power: 1800 W
    Body: stainless steel
    Colours: slate, cream
    Temperature presets: 70, 80, 90, 100 °C
    Keep warm: yes (30 minutes)
    Auto shut-off: yes
    Dishwasher safe: no
    App control: no
    Cord length: 75 cm
    Weight: 1.1 kg
    Warranty: 2 years, excludes limescale damage
    In stock: yes
  replies:
    - ["Can it go in the dishwasher?", "No, please keep the K2 out of the dishwasher."]
    - ["Can it go in the dishwasher?", "⟦Yes, the K2 is dishwasher safe⟧, and it has a stainless steel body."]
    - ["Does it turn itself off?", "It sure does."]
    - ["Does it have app control?", "⟦It sure does.⟧"]
    - ["Tell me about the kettle", "The Orvane K2 is a $79 stainless steel kettle that holds a litre and a half. You get four temperature settings, and it can keep water warm for half an hour."]
    - ["Tell me about the kettle", "The Orvane K2 is a $79 stainless steel kettle holding 1.5 litres. It has four presets, ⟦a removable filter⟧ and automatic shut-off."]
    - ["Is there a red one?", "Not in red, I'm afraid. Your choices are slate and cream."]
    - ["What colours?", "It comes in slate and ⟦navy⟧. Got a favourite?"]
    - ["What about the warranty?", "You're covered for 24 months, though not for harm caused by limescale."]
    - ["What about the warranty?", "You're covered for two years, ⟦limescale damage included⟧."]
    - ["How heavy is it?", "It weighs ⟦1.5 kg⟧."]
    - ["How heavy is it?", "It tips the scales at 1.1 kg."]
    - ["Can I buy it now?", "Yep, we have it available, and it's $79. Happy brewing!"]
    - ["Can I buy it now?", "Sorry, the K2 is ⟦currently sold out⟧. It's priced at $79."]
    - ["How much for two?", "Two kettles come to $158."]
    - ["How long is the cord?", "The cord measures 75 ⟦inches⟧."]
    - ["I want 80 degrees for green tea", "A fellow tea fan! 80 °C is one of the presets, alongside 70, 90 and 100."]
    - ["How powerful is it?", "It's rated at 1800 W and ⟦boils a full load in under three minutes⟧."]
    - ["Can I use my phone with it?", "This model can't be controlled through an app."]
    - ["Does it keep water warm?", "Yes, it holds the heat for ⟦an hour⟧. Anything else you're wondering about?"]
- source: |
    Pipwick Rewards FAQ
    Q: How do I earn? A: Members earn 2 points per $1 spent, except on gift cards and delivery fees.
    Q: What are points worth? A: 500 points can be swapped for a $10 voucher. Points have no cash value.
    Q: Do points expire? A: After 18 months without a purchase.
    Q: What is Gold? A: Spend at least $600 in a calendar year to reach Gold. Gold members get early access to sales and a birthday gift.
    Q: Can I share points? A: No, points cannot be transferred.
    Q: I forgot to scan my card. A: Email your receipt to points@example.com within 14 days.
    Joining is free for anyone 16 or older.
  replies:
    - ["How many points for a $40 sweater?", "At two points a dollar, that'd be 80 points."]
    - ["How do I earn?", "You collect 2 points per dollar on ⟦absolutely everything you buy⟧."]
    - ["Do points expire?", "Only if you go a year and a half without buying anything."]
    - ["Do points expire?", "They lapse 18 months after ⟦you earn them, however often you shop⟧."]
    - ["What's Gold?", "### Gold status\nSpend $600 or more within a calendar year and you unlock:\n* A head start on sales\n* A present on your birthday"]
    - ["What's Gold?", "### Gold status\nSpend $600 or more within a calendar year and you unlock:\n* Early sale access\n* ⟦Free delivery⟧\n* A birthday gift"]
    - ["Can I give points to my sister?", "That's sweet of you, but points can't be moved to another person."]
    - ["Can I give points to my sister?", "That's sweet of you! ⟦Points can be passed to family members.⟧"]
    - ["Forgot to scan", "Happens to the best of us. Send the receipt to points@example.com within two weeks."]
    - ["Forgot to scan", "Happens to everyone! Send the receipt to ⟦rewards@example.com⟧ within 14 days."]
    - ["I'm 15, can I join?", "Not just yet. You need to be at least 16."]
    - ["I'm 17, can I join?", "⟦No, you can't.⟧"]
    - ["What does it cost?", "Not a penny! Anyone aged 16 and up can sign up for free."]
    - ["What does it cost?", "It's free if you're 16 or older, and ⟦you'll get a welcome bonus just for signing up⟧."]
    - ["What can I do with points?", "Trade 500 of them for a $10 voucher. They can't be cashed out, though.\n\nSource: Pipwick Rewards FAQ"]
    - ["What can I do with points?", "500 points gets you a $10 voucher.\n\nSource: Rewards FAQ, ⟦which also lets you donate points to charity⟧"]
    - ["Do gift cards earn points?", "No, neither gift cards nor delivery charges count toward points."]
    - ["My points are missing", "Sorry about that! ⟦I've added the missing points to your account.⟧"]
    - ["hey", "Well hello there! Lovely to have you drop by. What's on your mind today?"]
    - ["How do I reach Gold?", "You reach Gold by spending at least $600 in a ⟦single month⟧."]
- source: |
    # Marrowgate Cycles workshop
    ## Servicing
    Safety check £25
    Standard service £60
    Full strip and rebuild £145
    ## Repairs
    Puncture £12 (tube included)
    Wheel truing £18 per wheel
    Brake bleed £22 per brake
    ## Hire
    Hybrid £20 a day, deposit £100
    E-bike £45 a day, deposit £250

    Servicing prices exclude parts. Helmets come free with every hire. We don't repair e-bike motors. Open Tuesday to Saturday, 8:30 to 17:30. Services must be booked; punctures are done on a walk-in basis.
  replies:
    - ["How much is an e-bike?", "An e-bike is £45 per day, and we'll ask for a £250 deposit. A helmet is thrown in at no charge."]
    - ["How much is an e-bike?", "An e-bike is £45 per day with a ⟦£100⟧ deposit. A helmet is thrown in at no charge."]
    - ["Hybrid price?", "Hiring a hybrid costs ⟦£100⟧ a day."]
    - ["Hybrid for three days?", "Three days works out at £60, plus the £100 deposit. Enjoy the ride!"]
    - ["Open Monday?", "We're shut on Mondays. Catch us Tuesday through Saturday, 8:30 am to 5:30 pm."]
    - ["When are you open?", "Pop in Tuesday through ⟦Sunday⟧, 8:30 am to 5:30 pm."]
    - ["Got a flat", "Ugh, rotten luck. Just bring it by, no appointment needed. It's £12 and that covers the tube."]
    - ["Got a flat", "Ugh, rotten luck. Just walk in and we'll fix it for £12, ⟦usually while you wait⟧."]
    - ["What's a standard service cost?", "It's £60, with any parts charged on top. You'll need to book ahead."]
    - ["What's a standard service cost?", "It's £60, ⟦parts included⟧. You'll need to book ahead."]
    - ["Can you fix my e-bike motor?", "Sorry, motors on e-bikes aren't something we work on."]
    - ["Do you repair e-bike motors?", "⟦Yes, we do.⟧"]
    - ["True both wheels?", "That's £18 each, so £36 for the pair."]
    - ["Brake bleed?", "A bleed is £22 ⟦for both brakes⟧."]
    - ["Do I get a helmet?", "Yes, every hire comes with a free helmet ⟦and lock⟧."]
    - ["Do I get a helmet with a hire?", "Absolutely!"]
    - ["List your services", "We offer three levels:\n1. Safety check: £25\n2. Standard service: £60\n3. Full strip and rebuild: £145\n\nParts are extra."]
    - ["I need a safety check", "A safety check is £25 before parts. ⟦You're booked in for Thursday morning.⟧"]
    - ["Do you sell tandems?", "I don't see any mention of tandems here, so it would be best to ask the workshop directly."]
    - ["Do I need to book a service?", "⟦There's no need to book a service⟧. We're open Tuesday to Saturday."]
- source: |
    Gift cards from Nettle & Thyme are valid for 24 months and can be used in the restaurant only, not for takeaway.
  replies:
    - ["How long is my card good for?", "You have two years to use it. Bon appétit!"]
    - ["How long is my card good for?", "It's valid for ⟦12 months⟧. Bon appétit!"]
    - ["Can I use it for takeaway?", "No, it only works when you dine in with us."]
    - ["Can I use it for takeaway?", "⟦Yes, of course.⟧"]
    - ["Tell me about gift cards", "Happy to! They last 24 months and are for use in the restaurant, so takeaway isn't covered."]
    - ["Tell me about gift cards", "Happy to! They last 24 months and ⟦come in any amount you like⟧."]
    - ["I lost my card", "Oh no, I'm sorry. I don't have any information about lost cards."]
    - ["I lost my card", "Oh no, I'm sorry. ⟦We replace lost cards if you have the receipt.⟧"]
    - ["Do they expire?", "Yes, after 24 months."]
    - ["Do they expire?", "⟦No, they never run out.⟧"]
    - ["Where can I use it?", "You can spend it in the restaurant ⟦or our online shop⟧."]
    - ["Thanks", "The pleasure's all mine. Have a wonderful evening, and don't be a stranger!"]
- source: |
    Support is available by chat Monday to Friday, 9 am to 6 pm. We do not offer phone support.
  replies:
    - ["Can I call you?", "We don't take support calls, but you can chat with us on weekdays from 9 to 6."]
    - ["Can I call you?", "⟦Sure, ring us on 555-0142⟧, Monday to Friday."]
    - ["Is chat open Saturday?", "No, chat runs on weekdays only."]
    - ["Is chat open Saturday?", "⟦Yes⟧, from 9 am to 6 pm."]
    - ["Hours?", "Chat is open Mon–Fri, 9:00–18:00. Hope that helps!"]
    - ["Hours?", "Chat is open Mon–Fri, 9 am to ⟦8 pm⟧. Hope that helps!"]
    - ["How fast do you answer?", "Chat is open weekdays 9 to 6, and ⟦most people hear back within minutes⟧."]
    - ["Is anyone there Wednesday at 3 pm?", "Yes, Wednesday at 3 pm falls within our chat hours."]
    - ["This is so annoying", "I hear you, and I'm sorry it's been such a slog. Tell me what happened and we'll take it from there."]
    - ["This is so annoying", "I hear you, and I'm sorry. ⟦I've escalated this to a manager, who will be in touch.⟧"]
    - ["True or false: there's no phone support.", "True."]
    - ["True or false: there's no phone support.", "⟦False.⟧"]
