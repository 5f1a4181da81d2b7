- source: |
    # Alderwick Bank Everyday Checking
    The monthly fee is $8, waived in any month with direct deposits of at least $500. You need $25 to open the account. The account does not earn interest.
    Alderwick ATMs are free. Other ATMs cost $2.50 per withdrawal. The daily cash limit is $600. Outgoing domestic wires cost $20, outgoing international wires $40; incoming wires are free. Card purchases abroad carry a 2% fee.
    If your card is lost, freeze it in the app and call 555-0110, open 24 hours. Replacement cards arrive in 5 business days.
  replies:
    - ["Is there a monthly fee?", "It's $8, but you won't pay it in months when $500 or more comes in by direct deposit."]
    - ["Is there a monthly fee?", "Good news: ⟦Everyday Checking has no monthly fee⟧."]
    - ["How do I avoid the fee?", "Just ⟦keep a balance⟧ of at least $500 and the $8 is waived."]
    - ["I direct deposit $900 monthly. Fee?", "With $900 coming in, you're above the $500 mark, so the monthly fee is waived."]
    - ["Lost my card!", "Deep breath, we can sort this out. Freeze the card in the app, then phone 555-0110 at any hour. A new one takes five business days to reach you."]
    - ["Lost my card!", "Deep breath. Freeze it in the app, then phone 555-0110. ⟦You won't be liable for any fraudulent charges.⟧"]
    - ["Wire fees?", "**Sending**\n- Domestic: $20\n- International: $40\n\n**Receiving**\n- No charge"]
    - ["Wire fees?", "**Sending**\n- Domestic: $20\n- International: $40\n\n**Receiving**\n- ⟦$10⟧"]
    - ["Does it earn interest?", "It does not."]
    - ["Does it earn interest?", "⟦Yes, your balance earns a little interest each month.⟧"]
    - ["Can I take out $800 cash today?", "That's over the limit, I'm afraid. Cash withdrawals are capped at $600 a day."]
    - ["Cash limit?", "You can withdraw up to $600 per ⟦transaction⟧."]
    - ["ATM fees?", "Our own machines cost nothing. Anywhere else, it's $2.50 each time you take out cash."]
    - ["ATM fees?", "Our own machines are free. Others cost $2.50, ⟦which we reimburse at month's end⟧."]
    - ["Fee on a $200 purchase abroad?", "The fee is 2%, so that's $4 on $200. Safe travels!"]
    - ["Fee abroad?", "Card purchases overseas carry a ⟦2.5%⟧ fee. Safe travels!"]
    - ["Minimum to open?", "Just $25 gets you started."]
    - ["Minimum to open?", "You'll need $25 ⟦and two forms of ID⟧."]
    - ["Mortgage rates?", "Mortgages aren't covered in the material I can see, so I can't quote you a rate."]
    - ["Are incoming wires free?", "⟦No, they aren't.⟧"]
- source: |
    Pawhaven Pet Cover: summary
    We reimburse 80% of eligible vet bills after a $200 annual deductible, up to $9,000 a year. Accident cover begins 3 days after the policy starts; illness cover begins after 21 days.
    Covered: surgery, hospital stays, X-rays, prescription drugs.
    Not covered: pre-existing conditions, grooming, breeding costs. Vaccinations are covered only with the Wellness add-on ($14 a month).
    We insure cats and dogs only, from 8 weeks old. Use any licensed vet. Pay the vet first, then submit the invoice within 90 days of treatment. Most claims are settled in 10 days.
  replies:
    - ["Can I insure my rabbit?", "Your bunny sounds adorable, but our policies are just for cats and dogs."]
    - ["Which pets?", "We insure cats, dogs ⟦and rabbits⟧ from eight weeks old."]
    - ["Are shots covered?", "They are if you add Wellness, which is $14 monthly."]
    - ["Are shots covered?", "Yes, ⟦vaccinations come as standard⟧."]
    - ["How do I claim?", "Settle up with your vet, then send us the invoice no later than 90 days after the treatment. The majority of claims are wrapped up in 10 days."]
    - ["How do I claim?", "Settle up with your vet, then send us the invoice within 90 days. ⟦Every claim is guaranteed to be⟧ settled in 10 days."]
    - ["Do you pay the vet?", "⟦We pay your vet directly⟧, covering 80% of eligible bills after the deductible."]
    - ["When does cover start?", "There's a short wait: three days for accidents and three weeks for illnesses."]
    - ["When does cover start?", "There's a short wait: ⟦three days for illnesses and 21 days for accidents⟧."]
    - ["My dog already has diabetes", "I'm sorry to hear that. Conditions your dog had beforehand aren't covered, unfortunately."]
    - ["My dog already has diabetes", "I'm sorry to hear that. Pre-existing conditions are excluded ⟦for the first year only⟧."]
    - ["Can I keep my vet?", "As long as they're licensed, yes."]
    - ["Can I keep my vet?", "You'll need to use ⟦a vet from our approved network⟧."]
    - ["How much do you pay?", "Once you've met the $200 yearly deductible, we pay back 80% of eligible costs, to a ceiling of $9,000 per year."]
    - ["How much do you pay?", "We pay back 80% of eligible costs after a $200 deductible ⟦per claim⟧, up to $9,000 a year."]
    - ["What's covered?", "The plan takes care of:\n• Operations\n• Stays in hospital\n• X-rays\n• Prescribed medication"]
    - ["What's covered?", "The plan takes care of:\n• Operations\n• ⟦Dental cleanings⟧\n• X-rays\n• Prescribed medication"]
    - ["Is grooming covered?", "No, sorry."]
    - ["Is surgery covered?", "⟦No, sorry.⟧"]
    - ["Is there a limit?", "Yes, $9,000 annually.\n\nSources: Pawhaven Pet Cover summary"]
- source: |
    Corvane Labs handbook: time off
    Full-time employees receive 24 days of paid vacation a year; part-time employees receive a pro-rated amount. Up to 5 unused days carry over and must be used by 31 March. Request vacation in PeopleDesk at least two weeks ahead. Your manager approves requests.
    Sick leave is 10 days a year and does not carry over. A doctor's note is needed for absences longer than three consecutive days.
    After 12 months of service, employees are eligible for 16 weeks of paid parental leave. Contractors are not eligible for any paid leave.
  replies:
    - ["How much vacation?", "If you work full time, it's 24 paid days each year. Part-timers get a proportional share."]
    - ["How much vacation?", "⟦Every employee, full- or part-time,⟧ gets 24 paid days each year."]
    - ["I have 8 vacation days left. Do they roll over?", "Five of your eight can roll over, and you'll need to take them by March 31."]
    - ["Do vacation days roll over?", "Up to five do, to be used by 31 March. ⟦The rest are paid out.⟧"]
    - ["Sick for two days, need a note?", "No note needed for two days. It's only required when you're out more than three days in a row. Feel better soon!"]
    - ["When do I need a note?", "You need one for ⟦any sick absence⟧. Feel better soon!"]
    - ["How do I book leave?", "Put the request into PeopleDesk with a fortnight's notice or more, and it goes to your manager for sign-off."]
    - ["How do I book leave?", "Put the request into PeopleDesk at least two weeks ahead, and ⟦HR⟧ will sign it off."]
    - ["We're expecting!", "Congratulations, what lovely news! Employees who've been here a year can take 16 weeks of parental leave with pay."]
    - ["We're expecting!", "Congratulations! Employees get 16 weeks of paid parental leave ⟦from their first day⟧."]
    - ["Parental leave length?", "After a year of service you can take ⟦12⟧ weeks, paid."]
    - ["I'm a contractor. Paid sick days?", "Unfortunately, paid leave of any kind doesn't extend to contractors."]
    - ["Do contractors get paid leave?", "⟦They do, on a pro-rated basis.⟧"]
    - ["True or false: sick days carry over.", "False."]
    - ["True or false: sick days carry over.", "⟦True.⟧"]
    - ["Bereavement leave?", "I'm so sorry if you've lost someone. I didn't find bereavement leave in this part of the handbook; it may be worth asking your manager."]
    - ["Bereavement leave?", "I'm so sorry for your loss. ⟦You're entitled to paid bereavement leave for close family.⟧"]
    - ["Sick days?", "You have ten per year, and leftovers don't roll into the next."]
    - ["Book Friday off for me", "⟦Done, your request is in PeopleDesk⟧. Your manager approves requests."]
    - ["Who approves vacation?", "Your manager does."]
- source: |
    # Travel and expenses
    - Submit claims within 30 days, with a receipt for anything over £15.
    - Meals: up to £40 a day in the UK, £60 abroad. Alcohol is never reimbursed.
    - Hotels: up to £130 a night, or £190 in London.
    - Fly economy. Premium economy is allowed on flights longer than 7 hours.
    - Mileage in your own car: 42p a mile. Commuting and parking fines cannot be claimed.
    - Purchases above £500 need director approval before you buy.
    Approved claims are paid with the next monthly salary.
  replies:
    - ["Hotel limit in London?", "In London you can spend as much as £190 per night."]
    - ["Hotel limit in London?", "In London you can spend as much as ⟦£130⟧ per night."]
    - ["Receipt for a £9 sandwich?", "No need. Receipts are only required above £15."]
    - ["When do I need receipts?", "Attach one for anything ⟦under⟧ £15."]
    - ["Can I claim wine?", "That one's on you, I'm afraid: the company never pays for alcohol."]
    - ["Can I claim wine?", "Alcohol isn't reimbursed ⟦unless you're entertaining clients⟧."]
    - ["My flight is 10 hours. Which class?", "Since it's over seven hours, you're allowed premium economy."]
    - ["My flight is 10 hours. Which class?", "Since it's over seven hours, you're allowed ⟦business class⟧."]
    - ["I drove 100 miles to a client in my car", "At 42p per mile, you can claim £42."]
    - ["Mileage rate?", "It's 42p per ⟦kilometre⟧ in your own car."]
    - ["Buying a £700 monitor", "As that's more than £500, get a director's OK first."]
    - ["Buying a £700 monitor", "As that's more than £500, get a director's OK ⟦after you've bought it⟧."]
    - ["When am I paid back?", "Once it's approved, the money comes through with your next monthly pay."]
    - ["When am I paid back?", "Once it's approved, the money comes through ⟦within five working days⟧."]
    - ["Summarise the limits", "Sure, here's the short version.\n\n**Food:** £40 daily at home in the UK, £60 overseas.\n**Hotels:** £130 nightly, rising to £190 in London.\n\nRemember to file within 30 days."]
    - ["Summarise the limits", "Sure, here's the short version.\n\n**Food:** £40 daily in the UK, £60 overseas.\n**Hotels:** £130 nightly, £190 in London.\n⟦**Taxis:** £25 per trip.⟧"]
    - ["Can I claim a parking fine?", "No, you can't."]
    - ["Can I claim my commute?", "⟦Yes⟧, at 42p a mile."]
    - ["Cheers", "Any time! May your trains run on schedule."]
    - ["Meal allowance abroad?", "You can claim up to £60 a day overseas, ⟦tips included⟧."]
- source: |
    Tessmoor Credit Union personal loans
    Borrow from $2,000 to $35,000 over 12 to 60 months. Fixed rates range from 7.4% to 17.9% APR depending on credit history. Applicants must be members, at least 18, and earn $22,000 or more a year.
    Checking your rate does not affect your credit score; a full application involves a hard inquiry. Funds usually arrive within two business days of approval. There is no origination fee and no penalty for early repayment. Payments more than 10 days late incur a $25 fee. Autopay lowers your rate by 0.25 points. Loans may not be used for tuition or gambling.
  replies:
    - ["What's the rate?", "Your credit history decides where you land, somewhere between 7.4% and 17.9% APR. The rate is fixed."]
    - ["What's the rate?", "⟦You'll get 7.4% APR⟧, and the rate is fixed."]
    - ["Can my rate change?", "Our rates are ⟦variable⟧, from 7.4% to 17.9% APR."]
    - ["Can I borrow $50,000?", "That's more than we lend. Our personal loans stop at $35,000."]
    - ["Will it hurt my credit?", "Simply looking up your rate leaves your score untouched. If you go on to apply, we do run a hard check."]
    - ["Will it hurt my credit?", "Checking your rate won't affect your score, and ⟦applying involves only a soft inquiry⟧."]
    - ["Pay off early?", "Go right ahead, it won't cost you anything extra."]
    - ["Pay off early?", "You can, though ⟦a small prepayment charge applies⟧."]
    - ["Who qualifies?", "You'll need to:\n1. Belong to the credit union\n2. Be 18 or over\n3. Make at least $22,000 annually"]
    - ["Who qualifies?", "You'll need to:\n1. Belong to the credit union\n2. Be 18 or over\n3. Make at least $22,000 annually\n4. ⟦Have a credit score above 640⟧"]
    - ["How fast is the money?", "Typically it lands within a couple of business days once you're approved."]
    - ["How fast is the money?", "Typically it lands within two business days of ⟦applying⟧."]
    - ["Can I use it for college fees?", "No, tuition is one of the things these loans can't go toward."]
    - ["Can I use it for tuition?", "⟦Certainly!⟧ You can borrow from $2,000 to $35,000."]
    - ["Late fee?", "You'd be charged $25 if a payment is overdue by more than ten days."]
    - ["Late fee?", "You're charged $25 ⟦as soon as you miss the due date⟧."]
    - ["Longest term?", "Five years, or 60 months."]
    - ["Will I be approved? I earn $40k", "Your income is above the $22,000 minimum, so ⟦your approval is guaranteed⟧."]
    - ["Any way to lower the rate?", "Setting up automatic payments shaves off a quarter of a point."]
    - ["Is there an origination fee?", "⟦Yes, there is.⟧"]
- source: |
    Role: Warehouse Team Lead
    Employer: Ostrel Logistics
    Location: Denby Cross
    Salary: $52,000-$58,000
    Shift: nights, Sunday to Thursday
    Remote: no
    Visa sponsorship: no
    Relocation support: yes
    Experience: at least 3 years in warehousing
    Forklift licence: preferred, not required
    Benefits: health insurance, 4% pension match, free parking
    Closing date: 12 May
    Apply: jobs.example.com/lead
    Process: phone screen, then on-site interview
  replies:
    - ["Can I work from home?", "No, this one's on site in Denby Cross."]
    - ["Can I work from home?", "The role is in Denby Cross, ⟦with one remote day a week⟧."]
    - ["Do you sponsor visas?", "We can't sponsor a visa for this position, although help with relocating is available."]
    - ["Do you sponsor visas?", "⟦Yes, visa sponsorship is offered⟧, along with relocation support."]
    - ["Is there relocation help?", "⟦Unfortunately there's no relocation support⟧ for this role."]
    - ["Is there relocation help?", "There is!"]
    - ["Need a forklift licence?", "It's a plus, but you can apply without one."]
    - ["Need a forklift licence?", "⟦Yes, you must hold one⟧, and have three years in warehousing."]
    - ["Pay?", "The job pays between $52k and $58k."]
    - ["Pay?", "The job pays between $52k and $58k, ⟦plus a night-shift bonus⟧."]
    - ["Hours?", "You'd be working nights from Sunday through Thursday."]
    - ["Hours?", "You'd be working ⟦days⟧ from Sunday through Thursday."]
    - ["How do I apply?", "Exciting! Apply at jobs.example.com/lead by May 12. There's a phone screen first, followed by an interview in person. Best of luck!"]
    - ["How do I apply?", "Exciting! Apply at jobs.example.com/lead by ⟦March 12⟧. Best of luck!"]
    - ["Perks?", "You get health cover, a pension matched at 4%, and parking at no cost."]
    - ["Perks?", "You get health ⟦and dental⟧ cover, a 4% pension match, and free parking."]
    - ["I have 5 years in warehouses. Enough?", "Yes, five years beats the three we ask for."]
    - ["What's the process?", "There's a phone screen, ⟦a written test⟧ and an on-site interview."]
- source: |
    Invoices are due within 30 days. Late invoices accrue interest of 1.5% a month.
  replies:
    - ["When do I pay?", "You have 30 days to settle each invoice."]
    - ["When do I pay?", "You have 30 ⟦business⟧ days to settle each invoice."]
    - ["What if I'm late?", "Overdue bills pick up 1.5% interest monthly, so it pays to be prompt."]
    - ["What if I'm late?", "Overdue bills pick up 1.5% interest ⟦a year⟧."]
    - ["What if I'm late?", "Interest builds at 1.5% a month and ⟦your account is suspended⟧."]
    - ["One month late on $1,000?", "A month's interest at 1.5% would be $15."]
    - ["Can I pay by card?", "I don't have details on payment methods, only that invoices are due in 30 days."]
    - ["Can I pay by card?", "⟦We accept all major cards.⟧ Invoices are due in 30 days."]
    - ["Is there interest on late invoices?", "Yes, there is."]
    - ["Can you waive it?", "I understand. ⟦I've removed the interest as a one-time courtesy.⟧"]
