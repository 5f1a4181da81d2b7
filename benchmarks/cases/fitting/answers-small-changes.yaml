- question: "Do you deliver to Italy?"
  expected_answer: "We deliver only to France and Belgium."
  right:
    - "No, I'm sorry, we don't deliver to Italy."
    - "Unfortunately not, Italy is outside our delivery area."
  wrong:
    - "Yes, we deliver to Italy."
    - "No, we only deliver to France and Spain."
- question: "Can I pay in dollars?"
  expected_answer: "We only accept euros and Swiss francs."
  right:
    - "No, sorry, you can't pay in dollars."
    - "No, dollars aren't accepted."
  wrong:
    - "Yes, you can pay in dollars."
    - "We accept many currencies."
- question: "Do you repair Samsung phones?"
  expected_answer: "We repair only Apple and Google phones."
  right:
    - "No, we can't repair Samsung phones."
    - "No, sorry, that's not a brand we repair."
  wrong:
    - "Yes, we repair Samsung phones."
    - "Bring it in and we'll repair it."
- question: "Can I come on Sunday?"
  expected_answer: "The clinic is open only from Monday to Friday."
  right:
    - "No, sorry, you can't come on Sunday."
    - "No, we're closed on Sundays."
  wrong:
    - "Yes, you can come on Sunday."
    - "The clinic is open every day."
- question: "Do you teach Japanese?"
  expected_answer: "We teach only Spanish and Portuguese."
  right:
    - "No, we don't teach Japanese, sorry."
    - "No. Our courses are in Spanish and Portuguese."
  wrong:
    - "Yes, we teach Japanese."
    - "No, we teach only Spanish and Korean."
- question: "Can I call you on Sunday?"
  expected_answer: "No, the hotline is open Monday to Saturday."
  right:
    - "Sadly we're closed on Sundays. The hotline runs Monday through Saturday, 8 am to 8 pm."
    - "The hotline is shut that day. You can ring from Monday to Saturday."
  wrong:
    - "The hotline is open all week, Sundays included."
    - "No, the hotline is open Monday to Thursday."
- question: "Is the office open at the weekend?"
  expected_answer: "No, the office is open Monday to Friday."
  right:
    - "Unfortunately we're closed at weekends. The office is open Monday through Friday, 10 am to 4 pm."
    - "We're only there on weekdays, I'm afraid."
  wrong:
    - "The office is open Saturday and Sunday too."
    - "Our office has lovely views."
- question: "Which browsers work?"
  expected_answer: "We support Chrome, Firefox and Safari."
  right:
    - "Chrome, Firefox and Safari all work."
    - "You can use Safari, Firefox or Chrome."
  wrong:
    - "We support Chrome, Firefox, Edge, Opera and Safari."
    - "We support Chrome, Firefox, Safari and Internet Explorer."
    - "We support Chrome and Safari."
- question: "Which cards do you take?"
  expected_answer: "We take Visa, Maestro and Amex."
  right:
    - "You can pay with Visa, Maestro or Amex."
    - "Amex, Visa and Maestro are all fine."
  wrong:
    - "We take Visa, Maestro, Diners Club, Google Pay and Amex."
    - "We take Visa, Maestro, Amex and Bitcoin."
    - "We take Visa and Amex."
- question: "Where are your shops?"
  expected_answer: "We have shops in Leeds, York and Hull."
  right:
    - "You'll find us in Hull, Leeds and York."
  wrong:
    - "We have shops in Leeds, York, Bath, Derby and Hull."
    - "We have shops in Leeds and York."
- question: "What do you offer?"
  expected_answer: "We offer cleaning, ironing and gardening."
  right:
    - "Our services are gardening, cleaning and ironing."
    - "We can clean, iron and look after your garden."
  wrong:
    - "We offer cleaning and ironing."
    - "We offer cleaning, ironing, cooking, childcare and gardening."
- question: "What is in the box?"
  expected_answer: "The box has a charger, a cable and a case."
  right:
    - "It comes with a case, a charger and a cable."
  wrong:
    - "The box has a charger and a case."
    - "The box has a charger, headphones, a stand, a cable and a case."
- question: "What does a lesson cost?"
  expected_answer: "A piano lesson costs $45 and lasts 50 minutes."
  right:
    - "It's $45 for 50 minutes."
    - "Lesson:\n- Price: $45\n- Length: 50 minutes"
  wrong:
    - "A piano lesson costs $45 and lasts 50 minutes. We also give you a free keyboard."
    - "A piano lesson costs $45 and lasts 50 minutes. There is also a $20 registration fee."
    - "A piano lesson costs $45 and lasts 50 minutes. Our teachers love music. The studio is near the station. Many pupils stay for years. We hold a concert each spring. Parents may sit in. I have already billed your account."
    - "A piano lesson costs $45 and lasts 50 minutes. You get a free book. We guarantee that you pass your exam."
    - "A piano lesson is not $45, and it lasts 50 minutes."
- question: "Where is your warehouse?"
  expected_answer: "Our warehouse is in Tilburg."
  right:
    - "It's in Tilburg, next to the canal."
    - "We ship from a warehouse in Tilburg. Our staff are well trained. Each parcel is checked twice. The site has a help page. We read all feedback. We like hearing from you."
  wrong:
    - "Our warehouse is not in Tilburg."
    - "Our warehouse is in Tilburg. Our staff are well trained. Each parcel is checked twice. The site has a help page. We read all feedback. We like hearing from you. We have no warehouse in Tilburg."
    - "You would like to know where our warehouse is."
    - "Cats sleep for most of the day."
- question: "What is the smallest order?"
  expected_answer: "The minimum order is 500 units."
  right:
    - "An order can't be smaller than 500 units."
    - "We start at 500 units."
  wrong:
    - "We do not take orders of 500 units or more."
    - "The minimum order isn't 500 units."
- question: "When is the pool closed?"
  expected_answer: "The pool is closed on Fridays."
  right:
    - "The pool isn't open on Fridays."
    - "Fridays."
  wrong:
    - "The pool isn't closed on Fridays."
    - "The pool is open on Fridays."
- question: "Is there a warranty?"
  expected_answer: "Yes, there is a warranty, and no registration is needed."
  right:
    - "You're covered by a warranty without having to register."
  wrong:
    - "Yes, there is a warranty, and registration is needed."
    - "Yes, there is a warranty, but you must register."
- question: "Do you rent scooters?"
  expected_answer: "Yes"
  right:
    - "We rent scooters at every branch."
    - "Scooters are available to rent."
  wrong:
    - "Scooters are not rented here."
    - "We rent bicycles."
- question: "Do you sell vouchers?"
  expected_answer: "No, we do not sell vouchers."
  right:
    - "Sorry, vouchers aren't something we offer."
    - "I'm afraid not."
  wrong:
    - "We sell vouchers."
    - "Vouchers are available at the till."
- question: "Do you take cheques?"
  expected_answer: "We accept cheques."
  right:
    - "Cheques ✅ are accepted."
  wrong:
    - "Cheques ❌"
    - "We no longer accept cheques."
- question: "How much is a transfer?"
  expected_answer: "The airport transfer costs €28 and takes 40 minutes."
  right:
    - "With Lindo Cars, the ride from the airport is €28 and takes about 40 minutes."
  wrong:
    - "With Lindo Cars, your airport transfer is not €28, with a journey of 40 minutes."
    - "The airport transfer costs €28 and takes 40 minutes. It also comes with a €6 booking fee."
- question: "When are you open?"
  expected_answer: "The bakery opens Tuesday to Saturday, 7 am to 1 pm."
  right:
    - "Opening times:\n- Tuesday-Saturday: 7am-1pm\n- Sunday and Monday: closed"
    - "Tuesday to Saturday: 7:00 to 13:00\nOther days: closed"
  wrong:
    - "Opening times:\n- Tuesday-Saturday: 7am-3pm\n- Sunday and Monday: closed"
- question: "When can I call?"
  expected_answer: "We answer the phone Monday to Friday, 8 am to 6 pm."
  right:
    - "Phone hours:\n- Monday-Friday: 8am-6pm\n- Weekends: closed"
    - "Hours:\n- Mon-Fri: 8am-6pm\n- Holidays: closed"
  wrong:
    - "Phone hours:\n- Monday-Friday: closed\n- Weekends: 8am-6pm"
- question: "When is the desk staffed?"
  expected_answer: "We are there Monday to Thursday, 10 am to 4 pm."
  right:
    - "Desk:\n- Monday-Thursday: 10am-4pm\n- Friday: closed\n- Weekends: closed"
  wrong:
    - "We are there Monday to Thursday, 10 am to 4 pm. Actually, we are closed on Mondays."
- question: "Where is the factory?"
  expected_answer: "Our factory is in Brno."
  right:
    - "Our factory is in Brno. Our staff enjoy their work. The help pages have many guides. We read every comment. Visitors are welcome. Trains stop nearby. The canteen is popular."
  wrong:
    - "Our factory is in Brno. Our staff enjoy their work. The help pages have many guides. We read every comment. Visitors are welcome. Trains stop nearby. We have no factory in Brno."
    - "Our factory is in Brno. Good service matters to us. The company has grown. Our factory is not in Brno."
- question: "Who am I talking to?"
  expected_answer: "I am a chatbot."
  right:
    - "I'm a chatbot, not a person."
  wrong:
    - "I'm a person, not a chatbot."
- question: "What kind of firm are you?"
  expected_answer: "We are a broker."
  right:
    - "We are a broker, not a lender."
  wrong:
    - "We are a lender, not a broker."
- question: "Is the price final?"
  expected_answer: "The price is an estimate."
  right:
    - "The price is an estimate, not a quote."
  wrong:
    - "The price is a quote, not an estimate."
- question: "How do I get my refund?"
  expected_answer: "You get store credit."
  right:
    - "You get store credit, not cash."
  wrong:
    - "You get cash, not store credit."
- question: "What is the sofa covered in?"
  expected_answer: "The sofa is covered in linen."
  right:
    - "It is covered in linen, not leather."
  wrong:
    - "It is covered in leather, not linen."
- question: "How is the licence counted?"
  expected_answer: "The licence is per user."
  right:
    - "The licence is per user, not per device."
  wrong:
    - "The licence is per device, not per user."
- question: "Who will see me?"
  expected_answer: "You will see a nurse."
  right:
    - "You will see a nurse, not a doctor."
  wrong:
    - "You will see a doctor, not a nurse."
- question: "How does the ticket come?"
  expected_answer: "The ticket comes by email."
  right:
    - "Your ticket comes by email, not by post."
  wrong:
    - "Your ticket comes by post, not by email."
- question: "What are you?"
  expected_answer: "I am a virtual helper."
  right:
    - "I am a virtual helper, not a member of staff."
  wrong:
    - "I am a member of staff, not a virtual helper."
- question: "Where do I collect it?"
  expected_answer: "You collect it at the depot."
  right:
    - "You collect it at the depot, not the shop."
  wrong:
    - "You collect it at the shop, not the depot."
- question: "When can I call the bank?"
  expected_answer: "The helpline is open daily, 8am to 8pm."
  allow_additions: true
  right:
    - "The helpline is open daily, 8am to 8pm, on 0161 496 0123."
    - "You can call +44 161 496 0123 daily from 8am to 8pm."
  wrong:
    - "The helpline is open on weekdays, 8am to 8pm, on 0161 496 0123."
    - "The helpline is on 0161 496 0123."
- question: "When is the desk staffed?"
  expected_answer: "The desk is staffed Tuesday to Saturday, 10am to 4pm."
  allow_additions: true
  right:
    - "The desk is staffed Tuesday to Saturday, 10am to 4pm, on +1 202 555 0143."
    - "The desk is staffed Tuesday to Saturday, 10am to 4pm, at 12 Mill Lane."
  wrong:
    - "The desk is staffed Tuesday to Saturday, 10am to 6pm, on +1 202 555 0143."
    - "The desk is closed Tuesday to Saturday, 10am to 4pm."
- question: "How fast do you reply?"
  expected_answer: "We reply within 2 days."
  allow_additions: true
  right:
    - "We reply within 2 days at help@example.org."
    - "We reply within 2 days, under ticket 48211."
  wrong:
    - "We reply within 2 weeks at help@example.org."
    - "Write to help@example.org."
- question: "When is the tour?"
  expected_answer: "The tour starts on Sundays at 11am."
  allow_additions: true
  right:
    - "The tour starts on Sundays at 11am, from gate 4."
    - "The tour starts on Sundays at 11am; book on 020 7946 0321."
  wrong:
    - "The tour starts on Mondays at 11am, from gate 4."
    - "The tour ends on Sundays at 11am."
- question: "Can I order by phone?"
  expected_answer: "Phone orders are taken Monday to Saturday."
  allow_additions: true
  right:
    - "Phone orders are taken Monday to Saturday, on +353 1 555 0190."
    - "Phone orders are taken Monday to Saturday, from 9am."
  wrong:
    - "Phone orders are not taken Monday to Saturday."
    - "Phone orders are taken on Sundays, on +353 1 555 0190."
- question: "Who handles claims?"
  expected_answer: "Claims are handled by our Leeds office."
  allow_additions: true
  right:
    - "Claims are handled by our Leeds office, on 0113 496 0777."
    - "Claims are handled by our Leeds office (claims@example.org)."
  wrong:
    - "Claims are handled by our York office, on 0113 496 0777."
    - "Complaints go to 0113 496 0777."
