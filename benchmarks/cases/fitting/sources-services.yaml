- source: |
    Tenant guide, Bellwether Court
    Rent is due on the 1st. A $60 late fee applies after the 5th. Pay through the resident portal or by check; we do not accept cash.
    The security deposit is one month's rent and is returned within 21 days of move-out, less any damage beyond normal wear. Give 60 days' written notice before leaving.
    Water and trash are included. Tenants pay for electricity and internet. Cats are allowed for $30 a month; dogs are not, except service animals. You may paint with written permission. Subletting is prohibited. Quiet hours are 10 pm to 7 am.
    Report routine repairs in the portal. For floods or loss of heat, call 555-0191 at any hour.
  replies:
    - ["What utilities do I pay?", "Power and internet are your responsibility. Water and garbage collection are already part of the rent."]
    - ["What utilities do I pay?", "Only internet is on you, since water, trash ⟦and electricity⟧ are included."]
    - ["Can I pay cash?", "Cash isn't something we can take, but a check or the resident portal will both do the trick."]
    - ["How can I pay?", "You can use the resident portal, write a check ⟦or drop cash at the office⟧."]
    - ["Paying on the 4th, any fee?", "You're fine. Rent is due on the 1st, but the $60 charge only kicks in after the 5th."]
    - ["Paying on the 9th, any fee?", "⟦No fee at all for paying on the 9th.⟧ You can use the portal or a check."]
    - ["I'm moving out", "We'll be sad to lose you! Here's what to know:\n\n**Notice:** tell us in writing 60 days beforehand.\n**Deposit:** you'll have it back within three weeks of leaving, minus any damage that goes past ordinary wear.\n\nGood luck in the new place."]
    - ["I'm moving out", "We'll be sad to lose you! Here's what to know:\n\n**Notice:** tell us in writing 60 days beforehand.\n**Cleaning:** ⟦carpets must be professionally cleaned.⟧\n**Deposit:** returned within three weeks, minus damage beyond ordinary wear.\n\nGood luck in the new place."]
    - ["Can I paint?", "Go for it, once you have our OK in writing."]
    - ["Can I paint?", "Go for it, ⟦no need to ask first⟧!"]
    - ["Heat's out!", "Brr, that's no fun. Phone 555-0191 right away; you can call day or night."]
    - ["Heat's out!", "Brr, that's no fun. Phone 555-0191 at any hour and ⟦someone will be there within two hours⟧."]
    - ["Pets?", "A cat is fine, at $30 monthly. Dogs are a no unless they're service animals."]
    - ["Pets?", "Cats are fine for ⟦a one-time⟧ $30 fee. Dogs aren't allowed unless they're service animals."]
    - ["Can I sublet?", "No, that's not permitted."]
    - ["Can I sublet?", "⟦You may sublet with written permission.⟧"]
    - ["Noisy neighbours", "Losing sleep is the worst. For reference, residents are meant to keep it down from 10 at night until 7 in the morning."]
    - ["Noisy neighbours", "Losing sleep is the worst. Quiet hours run from 10 pm to 7 am, and ⟦repeat offenders are fined⟧."]
    - ["Rent's $1,400. Deposit?", "The deposit equals a month's rent, so $1,400 in your case."]
    - ["Deposit?", "It's ⟦two months'⟧ rent, returned within 21 days of move-out."]
    - ["Dripping tap", "Thanks for flagging it. Everyday repairs like that should be logged in the portal."]
    - ["Dripping tap", "Thanks for flagging it. ⟦I've opened a work order for you.⟧"]
    - ["Is there a laundry room?", "The tenant guide doesn't cover laundry, so I can't say for sure."]
    - ["Is water included?", "⟦No, it isn't.⟧"]
- source: |
    # How Sprigbox works
    Choose 2, 3 or 4 recipes a week, for two or four people. Meals cost $9.50 a serving, plus $7 delivery per box. We deliver on Tuesdays and Fridays between 8 am and 7 pm, and you don't need to be home. Boxes stay cold for up to 12 hours.
    Skip or change a box until midnight five days before delivery. After that you will be charged.
    We offer vegetarian and low-carb menus. All meals are packed in a facility that handles nuts, so we cannot guarantee any meal is nut-free. You supply oil, salt and pepper.
    If an ingredient is missing, tell us within 48 hours for an account credit. New customers get 30% off their first box.
  replies:
    - ["How does it work?", "It's pretty simple! Each week you pick between two and four recipes, sized for either two or four people. Your box turns up on a Tuesday or Friday. Each serving is $9.50, and delivery adds $7. Hungry yet?"]
    - ["How does it work?", "It's pretty simple! Each week you pick between two and four recipes. Your box turns up on a Tuesday or Friday, ⟦packed with organic produce⟧. Each serving is $9.50, and delivery adds $7. Hungry yet?"]
    - ["Nut allergy", "Thanks for checking, as that really matters. Nuts are handled where we pack, so we can't promise that any dish is free of them."]
    - ["Nut allergy", "Thanks for checking. Our facility handles nuts, but ⟦the vegetarian meals are safe for nut allergies⟧."]
    - ["Must I be in?", "No need to wait around. The box keeps its chill for as long as 12 hours."]
    - ["Must I be in?", "No need to wait around. The box stays cold for ⟦at least⟧ 12 hours."]
    - ["Saturday delivery?", "We don't come on Saturdays. Tuesday and Friday are our delivery days."]
    - ["Delivery days?", "We deliver on Tuesdays and ⟦Thursdays⟧, from 8 am to 7 pm."]
    - ["My garlic was missing", "Oh dear, sorry about that! Report it within two days and we'll put a credit on your account."]
    - ["My garlic was missing", "Oh dear, sorry about that! Report it within 48 hours and we'll ⟦send out a replacement⟧."]
    - ["Any deals?", "If you're new to us, your first box is 30% cheaper."]
    - ["Any deals?", "If you're new, you get 30% off your first ⟦three boxes⟧."]
    - ["Can I skip?", "You bet, so long as you do it by midnight five days ahead of delivery. Any later and you'll be billed."]
    - ["Can I skip?", "You bet! You can skip ⟦right up until delivery day⟧."]
    - ["What do I need at home?", "You'll need your own oil, salt and pepper."]
    - ["Is oil included?", "⟦Yes, oil, salt and pepper are all in the box.⟧"]
    - ["Cost of 4 servings?", "Four servings are $38, which makes $45 with delivery."]
    - ["Price?", "It's $9.50 a serving ⟦with free delivery⟧."]
    - ["Vegetarian menu?", "Yes, we have one!"]
    - ["Which menus?", "We have vegetarian, low-carb ⟦and gluten-free⟧ menus."]
    - ["Are you a robot?", "Guilty as charged! What can I help you with today?"]
    - ["Is the box recyclable?", "⟦All of our packaging can be recycled.⟧ Thanks for thinking of the planet!"]
- source: |
    Course: Data Analysis Foundations
    Provider: Northquill Academy
    Length: 10 weeks, about 6 hours a week
    Format: online, live classes on Wednesdays at 6 pm
    Recordings: yes, available for 6 months
    Prerequisites: none
    Topics: spreadsheets, SQL, charts
    Fee: $840, or three payments of $295
    Certificate: yes, if the final project scores 70% or more
    University credit: no
    Job guarantee: no
    Class size: maximum 24
    Refund: full before the second class, none afterwards
    Next start: 8 September
  replies:
    - ["I'm a beginner. OK?", "You're in the right place, as no prior knowledge is required."]
    - ["I'm a beginner. OK?", "You'll need ⟦some basic SQL beforehand⟧. The course runs for 10 weeks."]
    - ["What will I learn?", "Over ten weeks you'll cover spreadsheets, SQL and charts."]
    - ["What will I learn?", "Over ten weeks you'll cover spreadsheets, SQL, ⟦Python⟧ and charts."]
    - ["Instalments?", "Yes, you can make three payments of $295. That totals $885, compared with $840 up front."]
    - ["Instalments?", "Yes, you can make three payments of $295, ⟦which costs the same as paying up front⟧."]
    - ["Certificate?", "You'll earn one by getting at least 70% on your final project."]
    - ["Certificate?", "Yes, ⟦everyone who enrols⟧ receives a certificate."]
    - ["Does it count for university credit?", "No, it carries no university credit."]
    - ["Does it count for university credit?", "⟦Yes, it does.⟧"]
    - ["What if I miss a class?", "Life happens! Sessions are recorded, and you can watch them for half a year."]
    - ["What if I miss a class?", "Life happens! Sessions are recorded, and you get ⟦lifetime access⟧."]
    - ["Will I get a job?", "We don't promise employment, I'm afraid."]
    - ["Will I get a job?", "There's no guarantee, but ⟦most graduates are hired within months⟧."]
    - ["Refund after the fourth class?", "Sorry, by then it's too late. Refunds are only given before class two."]
    - ["Refund policy?", "You can get a full refund before the second class, and ⟦a partial one⟧ afterwards."]
    - ["When is it?", "The next group begins September 8. Live online lessons are every Wednesday at 6 pm, and you should budget roughly six hours weekly."]
    - ["When is it?", "The next group begins September 8. Live online lessons are every ⟦Monday⟧ at 6 pm, and you should budget roughly six hours weekly."]
    - ["Class size?", "No more than 24 students."]
    - ["Class size?", "Classes are capped at 24, and ⟦only a few seats are left⟧."]
    - ["Who teaches?", "I don't have the instructor's name, sorry. Anything else about the course?"]
    - ["Are classes recorded?", "⟦No, they're live only.⟧"]
- source: |
    Roamwell Car Hire: rental terms
    Drivers must be 21 or over and have held a licence for at least two years. Drivers under 25 pay a surcharge of €18 a day. A credit card in the main driver's name is required for the €400 deposit; debit cards are accepted for the rental charge only.
    Rentals include 250 km a day; additional distance costs €0.20 per km. Return the car with a full tank or pay for the missing fuel plus a €25 service charge. There is a 59-minute grace period for returns, after which an extra day is charged.
    Extras per day: child seat €8, additional driver €10, GPS €6. Cars may not be taken on ferries. Roadside assistance is included.
  replies:
    - ["I'm 23. Can I rent?", "You can, provided you've had your licence for two years or more. Being under 25, you'd pay an extra €18 daily."]
    - ["I'm 23. Can I rent?", "You can if you've had your licence for two years, and ⟦there's no surcharge at your age⟧."]
    - ["I'm 19. Can I rent?", "Sorry, not yet. Our minimum age is 21."]
    - ["Licence requirement?", "You must have held it for at least ⟦one year⟧."]
    - ["Debit card OK?", "For the rental itself, yes. The €400 deposit has to go on a credit card belonging to the main driver."]
    - ["Debit card OK?", "Yes, a debit card works for the rental ⟦and the deposit⟧."]
    - ["Mileage?", "Each day comes with 250 km, and it's 20 cents for every kilometre beyond that."]
    - ["Mileage?", "⟦Mileage is unlimited⟧, so enjoy the open road!"]
    - ["Running 30 minutes late", "Don't rush! Half an hour is within the 59-minute grace period."]
    - ["What if I'm two hours late?", "Past the 59-minute grace period, we charge ⟦by the hour⟧."]
    - ["Child seat for 5 days?", "At €8 a day, five days would be €40."]
    - ["Child seat?", "A child seat is ⟦€10⟧ a day."]
    - ["Fuel policy?", "Bring it back full. If you don't, we bill you for the shortfall and add €25 for the service."]
    - ["Fuel policy?", "Bring it back full. If you don't, you pay ⟦only for the missing fuel⟧."]
    - ["Ferry?", "Unfortunately our cars aren't allowed on ferries."]
    - ["Ferry?", "Ferries are off limits ⟦unless you tell us in advance⟧."]
    - ["What if I break down?", "Roadside assistance comes with your rental."]
    - ["What if I break down?", "Roadside assistance is included, and ⟦we'll bring you a replacement car⟧."]
    - ["Extras?", "Here's what you can add, priced daily:\n\n| Extra | Price |\n|---|---|\n| GPS | €6 |\n| Child seat | €8 |\n| Second driver | €10 |"]
    - ["Extras?", "Here's what you can add, priced daily:\n\n| Extra | Price |\n|---|---|\n| GPS | €6 |\n| Child seat | €8 |\n| ⟦Roof box⟧ | ⟦€12⟧ |"]
    - ["Is there a deposit?", "Yes, €400.\n\nSource: Rental terms"]
    - ["Is there a deposit?", "Yes, €400.\n\nSource: Rental terms (⟦deposits are released within three days⟧)"]
- source: |
    Emberline Energy help: bills and meters
    We bill monthly. If we don't receive a meter reading by the 25th, we estimate your usage. Smart meters send readings automatically and are installed free; the visit takes about 90 minutes and someone over 18 must be at home.
    The Fixed tariff is 27p per kWh for 12 months and has a £50 exit fee. The Flexible tariff is currently 29p per kWh, may change each quarter, and has no exit fee. Both have a standing charge of 48p a day.
    Moving house? Tell us at least two days before and take a final reading on the day. If you are struggling to pay, call 555-0154 to discuss a payment plan. Power cuts are handled by your network operator, not by us.
  replies:
    - ["Why is my bill estimated?", "That happens when no reading has reached us by the 25th. A smart meter would take care of readings for you, and fitting one is free."]
    - ["Why is my bill estimated?", "That happens when no reading has reached us by the ⟦15th⟧. A smart meter would take care of readings for you, and fitting one is free."]
    - ["Compare tariffs", "**Fixed** locks in 27p per kWh for a year, but costs £50 to exit. **Flexible** is 29p right now, can move every three months, and is free to leave. Either way there's a daily standing charge of 48p."]
    - ["Compare tariffs", "**Fixed** locks in 27p per kWh for a year, but costs £50 to exit. **Flexible** is 29p right now, can move every three months, and ⟦has no standing charge⟧."]
    - ["Exit fee on Flexible?", "There isn't one."]
    - ["Exit fee on Flexible?", "Leaving Flexible costs ⟦£50⟧."]
    - ["Will Flexible go up?", "The rate ⟦will rise⟧ each quarter. It's currently 29p per kWh."]
    - ["Will Flexible go up?", "I can't predict that, but the rate is subject to change quarterly."]
    - ["I can't pay", "That sounds really stressful, and I'm glad you reached out. Give us a call on 555-0154 and we can talk about a payment plan."]
    - ["I can't pay", "That sounds really stressful. Call 555-0154 to talk about a payment plan. ⟦We'll never cut off your supply.⟧"]
    - ["Power's out", "Sorry you're in the dark! Outages are dealt with by your network operator, so they're the ones to contact."]
    - ["Power's out", "Sorry you're in the dark! ⟦Our engineers are already working on it.⟧"]
    - ["Smart meter install?", "It costs nothing and takes around an hour and a half. Someone over 18 has to be in."]
    - ["Smart meter install?", "It costs nothing and takes around 90 minutes. ⟦Nobody needs to be home.⟧"]
    - ["I'm moving", "How exciting! Two jobs for you:\n1. Let us know two or more days in advance.\n2. Read the meter on moving day."]
    - ["I'm moving", "How exciting! Two jobs for you:\n1. Let us know two days ⟦after you move⟧.\n2. Read the meter on moving day."]
    - ["How often am I billed?", "Once a month."]
    - ["How often am I billed?", "Bills go out ⟦quarterly⟧."]
    - ["Is your power green?", "I couldn't find where our electricity is sourced from in this help article."]
    - ["Is your power green?", "⟦Both tariffs use renewable electricity.⟧ Fixed is 27p per kWh and Flexible is 29p."]
    - ["Which unit rate is lower?", "At the moment it's Fixed, by 2p per kWh."]
    - ["Do smart meters cost anything to install?", "⟦Yes, they do.⟧"]
- source: |
    # Fernlight Festival FAQ
    **When?** 18-20 July at Cobbold Farm. Gates open at noon each day.
    **Tickets?** Day £55, weekend £130. Camping is £30 extra and only for weekend ticket holders. Under-10s go free. No tickets are sold at the gate.
    **Refunds?** Only if the festival is cancelled. The event goes ahead in rain. You can transfer a ticket to someone else until 11 July.
    **What can I bring?** Empty bottles, snacks and folding chairs. No glass, drones or barbecues.
    **Paying on site?** Cards only. Drinking water is free.
    **Getting there?** A £4 shuttle runs from Cobbold station every 20 minutes. Parking must be booked ahead.
    **Access?** Carers go free, and there is a viewing platform at the main stage.
  replies:
    - ["Weekend with camping?", "That comes to £160: £130 for the weekend and £30 to camp. See you in the field!"]
    - ["Weekend with camping?", "A weekend ticket is £130, ⟦camping included⟧. See you in the field!"]
    - ["Camp with a day ticket?", "Camping is reserved for people with weekend tickets, so a day pass won't do."]
    - ["Camp with a day ticket?", "⟦Sure, any ticket holder can camp⟧ for £30 extra."]
    - ["Can I buy on the door?", "No, you'll need to get yours before you arrive."]
    - ["Can I buy at the gate?", "⟦Yes, if there are any left.⟧"]
    - ["I can't come any more", "What a shame! We only refund if the festival is called off, but you have until 11 July to pass your ticket on to someone else."]
    - ["I can't come any more", "What a shame! You can ⟦get a refund or⟧ transfer your ticket until 11 July."]
    - ["What if it rains?", "Pack your wellies, because the show goes on."]
    - ["What if it rains?", "The festival goes ahead, and ⟦all the stages are under cover⟧."]
    - ["What can I bring?", "**Fine to bring:** snacks, folding chairs, empty bottles\n**Leave at home:** anything glass, drones, barbecues"]
    - ["What can I bring?", "**Fine to bring:** snacks, folding chairs, ⟦small barbecues⟧\n**Leave at home:** anything glass, drones"]
    - ["Do I need cash?", "Nope. Everything on site is paid for by card."]
    - ["How do I pay on site?", "Vendors take cards ⟦and cash⟧, and drinking water is free."]
    - ["Coming by train", "Great plan. From Cobbold station, hop on the shuttle, which goes three times an hour and costs £4."]
    - ["Coming by train", "Great plan. A ⟦free⟧ shuttle leaves Cobbold station every 20 minutes."]
    - ["Does my 6-year-old pay?", "No, children younger than ten get in for nothing."]
    - ["Accessibility?", "Carers go free, and there's a viewing platform at ⟦every stage⟧."]
    - ["Accessibility?", "The main stage has a viewing platform, and there's no charge for a carer. Do ask if there's more you'd like to know."]
    - ["When is it?", "It runs 18–20 ⟦June⟧ at Cobbold Farm, with gates opening at midday."]
    - ["Who's headlining?", "I'd love to tell you, but the line-up isn't in the FAQ I've got."]
    - ["True or false: parking must be pre-booked.", "⟦False.⟧"]
