- question: "What was the Q3 win rate on the sales dashboard?"
  expected_answer: "27.5%"
  right:
    - "The win rate is the number of deals won divided by all deals closed. In Q3, the dashboard shows 66 won and 174 lost, for a total of 240.\n\n66 / 240 = 0.275\n\nThe Q3 win rate was 27.5%."
    - "Based on the pipeline summary, the team won 27.50% of the opportunities that it closed in the third quarter. That is an improvement on the 24% recorded in Q2, although it is still below the 30% target for the year."
    - "Happy to help! Of 240 opportunities that reached a decision in Q3, 66 ended in a sale. That is a little more than one in four, or 27.5 percent. Open opportunities are not included in the calculation."
  wrong:
    - "The win rate is the number of deals won divided by deals lost. In Q3, the dashboard shows 66 won and 174 lost, for a total of 240.\n\n66 / 174 = 0.379\n\nThe Q3 win rate was 37.9%."
    - "Based on the pipeline summary, the team won 24.00% of the opportunities that it closed in the third quarter. That is a decline from the 27.5% recorded in Q2, and it is still below the 30% target for the year."
    - "Happy to help! Of 240 opportunities that reached a decision in Q3, 174 ended in a sale. That is a little less than three in four, or 72.5 percent. Open opportunities are not included in the calculation."

- question: "Which region missed its sales target in June?"
  expected_answer: "The Northwest"
  must_have: [["Northwest"]]
  right:
    - "Here is June's attainment by region:\n\n| Region | % of target |\n|---|---|\n| South | 104% |\n| East | 111% |\n| Northwest | 88% |\n\nOnly the Northwest finished below its goal for the month."
    - "According to the dashboard, the South and East both beat their June quotas. The Northwest booked $440,000 against a target of $500,000, making it the one region that fell short, by a margin of $60,000."
    - "The region that missed was the Northwest. The commentary says that two large deals there slipped into July. The company as a whole still reached its number, thanks to a strong month in the East."
  wrong:
    - "Here is June's attainment by region:\n\n| Region | % of target |\n|---|---|\n| South | 88% |\n| East | 111% |\n| Northwest | 104% |\n\nOnly the South finished below its goal for the month."
    - "According to the dashboard, the South and East both beat their June quotas. The Northwest booked $540,000 against a target of $500,000, meaning that no region fell short of its target during the month."
    - "The region that missed was the East. The commentary says that two large deals there slipped into July. The company as a whole still reached its number, thanks to a strong month in the Northwest."

- question: "Did customer churn go down in the second half?"
  expected_answer: "Yes. Monthly churn fell from 3.1% to 2.4%."
  right:
    - "Yes. The retention report shows average monthly churn of 3.1% in the first half and 2.4% in the second. That is a drop of 0.7 percentage points, which the team links to the new onboarding programme."
    - "Fewer customers left in the second half. Cancellations as a share of active accounts declined in five of the six months, and the average for the period was clearly lower than it had been from January to June."
    - "Comparing the two periods:\n\nH1: 310 cancellations a month per 10,000 accounts\nH2: 240 cancellations a month per 10,000 accounts\n\nChurn did go down, by roughly 23% in relative terms, so retention improved."
  wrong:
    - "No. The retention report shows average monthly churn of 2.4% in the first half and 3.1% in the second. That is a rise of 0.7 percentage points, which the team links to the new onboarding programme."
    - "More customers left in the second half. Cancellations as a share of active accounts climbed in five of the six months, and the average for the period was clearly higher than it had been from January to June."
    - "Comparing the two periods:\n\nH1: 310 cancellations a month per 10,000 accounts\nH2: 310 cancellations a month per 10,000 accounts\n\nChurn did not go down; it held at 3.1%, so retention was unchanged."

- question: "What was the average order value in November?"
  expected_answer: "$84.50"
  right:
    - "Average order value is revenue divided by the number of orders. November revenue was $1,014,000 from 12,000 orders.\n\n1,014,000 / 12,000 = 84.5\n\nThe average order was therefore worth $84.50 during that month."
    - "The dashboard shows that shoppers spent about $84.5 per order in November. This was lower than October's $91.20, most likely because of seasonal discounts, although the number of orders rose by nearly a third."
    - "Based on the monthly summary, November's AOV was **$84.50** across all channels. Desktop orders were larger, averaging $97, while mobile orders averaged $72, and the two channels had an equal share of the volume."
  wrong:
    - "Average order value is revenue divided by the number of orders. November revenue was $1,014,000 from 10,000 orders.\n\n1,014,000 / 10,000 = 101.4\n\nThe average order was therefore worth $101.40 during that month."
    - "The dashboard shows that shoppers spent about $91.2 per order in November. This was higher than October's $84.50, most likely because of seasonal gift buying, and the number of orders rose by nearly a third."
    - "Based on the monthly summary, November's AOV was **$72.00** across all channels. Desktop orders were larger, averaging $84.50, while mobile orders averaged $59.50, and the two channels had an equal share of the volume."

- question: "Why did web conversions drop in April?"
  expected_answer: "A checkout bug blocked card payments on mobile for nine days. Conversion fell from 3.4% to 2.6%."
  right:
    - "The monthly review traces the drop to a software fault. For more than a week, people shopping on their phones could not complete a card payment at checkout. Traffic was normal, so the lost orders pulled the rate down."
    - "Conversion slid to 2.6% in April. The cause was a defect in the mobile checkout, released on 8 April and fixed nine days later, that made card transactions fail. Desktop conversion was unaffected over the same period."
    - "Based on the analytics notes:\n\n- **Cause:** bug in checkout\n- **Effect:** mobile users were unable to pay by card\n- **Duration:** 9 days\n\nThe rate returned to its usual level once the fix had been deployed."
  wrong:
    - "The monthly review traces the drop to a marketing change. For more than a week, a broad campaign brought in people on their phones who had little intention of buying. Checkout worked normally, but the extra visits pulled the rate down."
    - "Conversion slid from 3.4% to 2.6% in April. The cause was a rise in delivery charges, introduced on 8 April and reversed nine days later, that made shoppers abandon checkout. Mobile and desktop were both affected."
    - "Based on the analytics notes:\n\n- **Cause:** warehouse shortage\n- **Effect:** users were unable to order the best-selling items\n- **Duration:** 9 days\n\nThe rate returned to its usual level once the stock had been replenished."

- question: "Who was the top sales rep in Q1 by closed revenue?"
  expected_answer: "Tomas Ekwall"
  right:
    - "Ranking the reps by closed revenue in Q1:\n\n1. Tomas Ekwall: $612,000\n2. Nina Barros: $574,000\n3. Joel Adeyemi: $430,000\n\nTomas Ekwall led the team for the quarter, by a margin of $38,000."
    - "Nina Barros closed the most deals, at 19, but hers were smaller on average. Measured by revenue, as you asked, first place goes to Tomas Ekwall, whose 11 deals were worth more than anyone else's."
    - "According to the leaderboard, Ekwall was the best performer in the first quarter. He reached 122% of quota, helped by one large renewal in March, and accounted for about a fifth of the team's closed revenue."
  wrong:
    - "Ranking the reps by closed revenue in Q1:\n\n1. Nina Barros: $612,000\n2. Tomas Ekwall: $574,000\n3. Joel Adeyemi: $430,000\n\nNina Barros led the team for the quarter, by a margin of $38,000."
    - "Tomas Ekwall closed the most deals, at 19, but his were smaller on average. Measured by revenue, as you asked, first place goes to Nina Barros, whose 11 deals were worth more than anyone else's."
    - "According to the leaderboard, Adeyemi was the best performer in the first quarter. He reached 122% of quota, helped by one large renewal in March, and accounted for about a fifth of the team's closed revenue."

- question: "What was annual recurring revenue at year end, in USD thousands?"
  expected_answer: "$9,360.00"
  right:
    - "December's monthly recurring revenue was $780 thousand. Annualising it:\n\n780 × 12 = 9,360\n\nAnnual recurring revenue at the year end was $9,360 thousand. One-time services fees are excluded, since they do not recur."
    - "The dashboard puts year-end ARR at $9.36 million. The year opened at $7.5 million, with $2.6 million added from new and expanded contracts and $0.74 million lost through cancellations and downgrades over the twelve months."
    - "Based on the subscription summary, ARR stood at $9,360,000 on 31 December. Enterprise customers made up a little over half of that amount, and the total was about 25% higher than a year earlier."
  wrong:
    - "December's monthly recurring revenue was $780 thousand. Annualising it:\n\n780 × 4 = 3,120\n\nAnnual recurring revenue at the year end was $3,120 thousand. One-time services fees are excluded, since they do not recur."
    - "The dashboard puts year-end ARR at $10.1 million. The year opened at $7.5 million, with $2.6 million added from new and expanded contracts and nothing lost through cancellations or downgrades over the twelve months."
    - "Based on the subscription summary, ARR stood at $936,000 on 31 December. Enterprise customers made up a little over half of that amount, and the total was about 25% higher than a year earlier."

- question: "Which marketing channel had the lowest cost per lead?"
  expected_answer: "Email, at $14 per lead."
  right:
    - "Dividing spend by leads for each channel:\n\n- Search: $48,000 / 1,200 = $40\n- Email: $7,000 / 500 = $14\n- Events: $60,000 / 400 = $150\n\nEmail was the cheapest source of leads in the period."
    - "Email was the most economical channel. Paid search produced more leads in total, but each one cost nearly three times as much, and events were the most expensive by a wide margin, according to the campaign report."
    - "Based on the marketing dashboard, no channel beat email, where a lead cost $14.00 on average. The blended figure across all channels was about $55, pushed up by the spring trade show and other events."
  wrong:
    - "Dividing spend by leads for each channel:\n\n- Search: $16,800 / 1,200 = $14\n- Email: $20,000 / 500 = $40\n- Events: $60,000 / 400 = $150\n\nSearch was the cheapest source of leads in the period."
    - "Paid search was the most economical channel. Email produced more leads in total, but each one cost nearly three times as much, and events were the most expensive by a wide margin, according to the campaign report."
    - "Based on the marketing dashboard, social media beat email, where a lead cost $14.00 on average, by coming in at $9. The blended figure across all channels was about $55, pushed up by the spring trade show."

- question: "How much notice is needed to terminate the services agreement for convenience?"
  expected_answer: "90 days' written notice"
  right:
    - "Section 14.2 allows either party to end the agreement without cause by giving ninety (90) days' notice in writing. This is separate from termination for breach under section 14.1, which has a 30-day cure period."
    - "Based on the termination clause, you would need to notify the other side in writing at least 90 days before the date on which you want the contract to end. No reason has to be given for doing so."
    - "The agreement sets out two routes:\n\n- **For cause:** 30 days to remedy the breach\n- **For convenience:** 90 days' prior written notice\n\nFor the case you are asking about, the period is 90 days."
  wrong:
    - "Section 14.2 allows either party to end the agreement without cause by giving thirty (30) days' notice in writing. This is separate from termination for breach under section 14.1, which has a 90-day cure period."
    - "Based on the termination clause, you would need to notify the other side in writing at least 90 weeks before the date on which you want the contract to end. No reason has to be given for doing so."
    - "The agreement sets out one route:\n\n- **For cause:** 90 days' written notice of the breach\n- **For convenience:** not permitted\n\nFor the case you are asking about, no amount of notice is sufficient."

- question: "Can the tenant sublet the premises?"
  expected_answer: "Only with the landlord's prior written consent."
  must_have: [["consent"]]
  right:
    - "Clause 9 of the lease prohibits subletting unless the landlord has first agreed in writing. So the tenant can sublet, but must obtain that consent beforehand; doing so without it would be a breach of the lease."
    - "Not freely. Based on the assignment and subletting section, the tenant needs written consent from the landlord in advance. The request should identify the proposed subtenant and describe the use they intend to make of the space."
    - "Yes, subject to one condition. The lease says the premises may be sublet in whole or in part once the landlord's written consent has been given. The tenant remains responsible for the rent in any event."
  wrong:
    - "Clause 9 of the lease permits subletting whether or not the landlord has agreed in writing. So the tenant can sublet, and need not obtain consent beforehand; doing so would not be a breach of the lease."
    - "Not at all. Based on the assignment and subletting section, the tenant is barred from subletting even with written consent from the landlord. The restriction applies to any proposed subtenant and any use of the space."
    - "Yes, subject to one condition. The lease says the premises may be sublet in whole or in part once the city council's written consent has been given; the landlord has no say. The tenant remains responsible for the rent."

- question: "What is the supplier's liability cap?"
  expected_answer: "The fees paid in the preceding 12 months."
  right:
    - "Under section 11, the supplier's total liability cannot exceed what the customer paid it during the year before the claim arose. The cap is therefore not a fixed sum, but moves with the fees under the contract."
    - "The limitation of liability clause sets the ceiling at twelve months' fees, looking back from the event in question. For example, if $200,000 had been paid over that period, recovery would be limited to $200,000."
    - "Based on the agreement, liability is capped at an amount equal to the fees paid in the prior 12 months. The cap applies in aggregate to all claims, whether they are brought in contract or in tort."
  wrong:
    - "Under section 11, the supplier's total liability cannot exceed three times what the customer paid it during the year before the claim arose. The cap is therefore not a fixed sum, but moves with the fees under the contract."
    - "The limitation of liability clause sets the ceiling at six months' fees, looking back from the event in question. For example, if $200,000 had been paid over that period, recovery would be limited to $200,000."
    - "Based on the agreement, liability is not capped at the fees paid in the prior 12 months, or at any other amount. This applies to all claims, whether they are brought in contract or in tort."

- question: "Which law governs the distribution agreement?"
  expected_answer: "Ontario law"
  right:
    - "The governing law clause, section 22, states that the agreement is to be interpreted under the laws of the Province of Ontario. Although the distributor is incorporated in Delaware, that has no bearing on the choice of law."
    - "Based on the general provisions at the end of the contract, the parties chose the law of Ontario, Canada. They also agreed that disputes would be heard in Toronto, after a period of good-faith negotiation."
    - "Ontario's laws apply. The contract says so expressly and excludes conflict-of-law rules that might point elsewhere, so the same law governs regardless of the territory in which the products are eventually delivered or resold."
  wrong:
    - "The governing law clause, section 22, states that the agreement is to be interpreted under the laws of the State of Delaware. Although the distributor is incorporated in Ontario, that has no bearing on the choice of law."
    - "Based on the general provisions at the end of the contract, the parties chose the law of Alberta, Canada. They also agreed that disputes would be heard in Calgary, after a period of good-faith negotiation."
    - "The governing law isn't stated in the sections provided. The contract gives an Ontario address for notices, but that does not amount to a choice of law, so I can't say which law applies."

- question: "Who owns the intellectual property in the deliverables?"
  expected_answer: "The client, once it has paid in full. The consultant keeps its pre-existing tools."
  right:
    - "Ownership passes to the client upon full payment of the fees. Section 7 makes one exception: any tools and materials that the consultant had before the engagement remain its own, even when they are used in the work."
    - "The agreement splits the rights:\n\n- **Deliverables:** belong to the client after all invoices are settled\n- **Background tools:** stay with the consultant\n\nUntil payment is complete, title to the deliverables does not transfer."
    - "Based on the IP clause, the client ends up owning what is produced, provided that it has paid everything due. The consultant does not give up the toolkits that it had developed before the project began."
  wrong:
    - "Ownership stays with the consultant even after full payment of the fees. Section 7 makes one exception: any tools and materials that the client had before the engagement remain its own, even when they are used in the work."
    - "The agreement splits the rights:\n\n- **Deliverables:** belong to the consultant after all invoices are settled\n- **Background tools:** pass to the client\n\nUntil payment is complete, title to the tools does not transfer."
    - "Based on the IP clause, the client owns what is produced from the outset, whether or not it has paid anything. The consultant does not give up the toolkits that it had developed before the project began."

- question: "Does the licence agreement renew automatically?"
  expected_answer: "No. It expires after three years unless both parties sign an extension."
  right:
    - "There is no automatic renewal. Section 3 gives the licence a fixed three-year term, at the end of which it simply lapses. To continue, the licensor and the licensee would both have to sign an extension."
    - "Based on the term clause, the agreement ends on its third anniversary by default. Carrying on past that date takes a signed extension from each party, so doing nothing will cause the licence to run out."
    - "It does not. I looked for evergreen language and found none; the contract runs for 36 months and can be prolonged only by mutual signed agreement. It would be sensible to begin those talks well in advance."
  wrong:
    - "There is automatic renewal. Section 3 gives the licence an initial three-year term, at the end of which it simply rolls over. To stop it, the licensor and the licensee would both have to sign a notice."
    - "Based on the term clause, the agreement extends on its third anniversary by default. Carrying on past that date takes no signed extension from either party, so doing nothing will keep the licence in force."
    - "It does not. I looked for evergreen language and found none; the contract runs for 60 months and can be prolonged by the licensee alone. It would be sensible to make that decision well in advance."

- question: "What penalty is due if the contractor finishes 12 days late?"
  expected_answer: "$30,000"
  right:
    - "The contract sets liquidated damages at $2,500 for each day of delay.\n\n12 × $2,500 = $30,000\n\nThis is below the overall cap of $100,000, so the contractor would owe the full $30,000 to the owner."
    - "Based on clause 18, a twelve-day overrun would cost the contractor thirty thousand dollars. Damages accrue daily from the agreed completion date, and the owner is entitled to deduct them from the final payment."
    - "The amount due would be $30K. I applied the daily rate of $2,500 in the delay clause to all 12 days, as the contract counts calendar days and does not provide for any grace period."
  wrong:
    - "The contract sets liquidated damages at $2,500 for each week of delay or part of one.\n\n2 × $2,500 = $5,000\n\nThis is below the overall cap of $30,000, so the contractor would owe $5,000 to the owner."
    - "Based on clause 18, a twelve-day overrun would cost the contractor thirteen thousand dollars. Damages accrue daily from the agreed completion date, and the owner is entitled to deduct them from the final payment."
    - "The amount due would be $17.5K. I applied the daily rate of $2,500 in the delay clause to 7 of the 12 days, as the contract counts calendar days and provides for a five-day grace period."

- question: "Which events count as force majeure in the supply contract?"
  expected_answer: "War, earthquakes and government embargoes. Strikes are excluded."
  right:
    - "Clause 20 lists three qualifying events:\n\n1. Earthquakes\n2. War\n3. Embargoes imposed by a government\n\nIt expressly states that strikes do not qualify, so labour disputes would not excuse a late delivery by the supplier."
    - "The definition is fairly narrow. A party is excused if it cannot perform because of armed conflict, an earthquake or a state embargo. Industrial action is carved out and remains at that party's own risk."
    - "Based on the contract, force majeure covers government embargoes, war and earthquakes, but not strikes. The affected party must tell the other promptly and take reasonable steps to resume performance as soon as it can."
  wrong:
    - "Clause 20 lists four qualifying events:\n\n1. Earthquakes\n2. War\n3. Embargoes imposed by a government\n4. Strikes\n\nIt expressly states that all of these qualify, so labour disputes would excuse a late delivery by the supplier."
    - "The definition is fairly narrow. A party is excused if it cannot perform because of a cyberattack, a flood or a power failure. Industrial action is carved out and remains at that party's own risk."
    - "Based on the contract, force majeure covers strikes, war and earthquakes, but not government embargoes. The affected party must tell the other promptly and take reasonable steps to resume performance as soon as it can."

- question: "Is the distributor's appointment exclusive?"
  expected_answer: "Yes, within Portugal, as long as it buys at least 5,000 units a year."
  must_have: [["Portugal"]]
  right:
    - "Yes. Section 2 makes it the sole distributor in Portugal. That status is conditional on annual purchases of 5,000 units or more; if it falls short, the manufacturer is free to appoint others in the territory."
    - "The manufacturer has agreed not to use any other distributor in Portugal, provided that orders reach a minimum of five thousand units each year. So the appointment is exclusive, but only for that country and on that condition."
    - "Based on the agreement:\n\n- **Exclusive:** yes\n- **Territory:** Portugal\n- **Condition:** no fewer than 5,000 units purchased per year\n\nThe volume is reviewed at each anniversary of the date on which the contract took effect."
  wrong:
    - "No. Section 2 makes it one of several distributors in Portugal. Its status is conditional on annual purchases of 5,000 units or more, and the manufacturer is always free to appoint others in the territory."
    - "The manufacturer has agreed not to use any other distributor in Portugal, regardless of how many units are ordered each year. So the appointment is exclusive for that country, with no purchase condition attached to it."
    - "Based on the agreement:\n\n- **Exclusive:** yes\n- **Territory:** Portugal\n- **Condition:** no more than 5,000 units purchased per year\n\nThe volume is reviewed at each anniversary of the date on which the contract took effect."

- question: "What will the annual rent be in year two of the lease?"
  expected_answer: "$123,600"
  right:
    - "The base rent in the first year is $120,000, and it rises by 3% on each anniversary.\n\n120,000 × 1.03 = 123,600\n\nThe rent for year two will be $123,600, before any service charges."
    - "According to the rent schedule, the tenant will pay $10,300 a month in the second year, which adds up to $123,600.00 annually. That is $3,600 more than in year one, reflecting the fixed escalator."
    - "Year-two rent comes to about $123.6 thousand. The lease applies a fixed annual increase rather than an inflation index, so the figure is already known. It will go up again to $127,308 in the third year."
  wrong:
    - "The base rent in the first year is $120,000, and it rises by 5% on each anniversary.\n\n120,000 × 1.05 = 126,000\n\nThe rent for year two will be $126,000, before any service charges."
    - "According to the rent schedule, the tenant will pay $10,000 a month in the second year, which adds up to $120,000.00 annually. The fixed escalator first applies in year three, when rent reaches $123,600."
    - "Year-two rent can't be worked out from the document. The lease starts at $120,000 and applies an annual increase, but the rate is in a schedule that wasn't provided, so I would need that page to answer."

- question: "What was the root cause of the pump failure?"
  expected_answer: "Bearing wear caused by contaminated lubricant. Water entered through a damaged seal."
  right:
    - "The investigation found that a broken seal let water into the oil. The fouled lubricant could no longer protect the bearing, which wore down until the pump seized. Alignment and motor current were both within limits."
    - "According to the failure report, the sequence was:\n\n1. The seal was damaged\n2. Moisture contaminated the lubricant\n3. The bearing degraded and failed\n\nThe engineers ruled out cavitation after they inspected the impeller."
    - "The pump failed because its bearing wore out in water-contaminated oil. Samples showed 2,100 ppm of water, far above the limit, and the teardown traced the ingress to a cracked seal on the drive end."
  wrong:
    - "The investigation found that a misaligned shaft put excess load on the coupling. The vibration grew over several weeks, until the coupling sheared and the pump stopped. The seal and the lubricant were both in good condition."
    - "According to the failure report, the sequence was:\n\n1. The inlet was blocked\n2. Low pressure caused cavitation\n3. The impeller eroded and failed\n\nThe engineers ruled out lubricant contamination after they inspected the bearing."
    - "The pump failed because its bearing had a manufacturing flaw. Samples showed only 100 ppm of water in the oil, well below the limit, and the teardown found no damage to the seal on the drive end."

- question: "Did the concrete samples meet the 28-day strength requirement?"
  expected_answer: "Yes. They averaged 38.2 MPa against a required 35 MPa."
  right:
    - "The three cylinders broke at 37.5, 38.1 and 39.0 MPa, for a mean of 38.2 MPa. The specification calls for 35 MPa at 28 days, so the concrete met the requirement with about 9% to spare."
    - "They passed. The lab report shows that the 28-day compressive strength was comfortably above the specified minimum. The lower readings in the table, around 26 MPa, are the 7-day results and are for information only."
    - "Yes. Based on the test certificate, average strength was roughly 38 MPa, which exceeds the 35 MPa design value. No individual sample fell below the threshold, and the engineer accepted the pour without further testing."
  wrong:
    - "The three cylinders broke at 34.5, 35.1 and 35.4 MPa, for a mean of 35.0 MPa. The specification calls for 38.2 MPa at 28 days, so the concrete missed the requirement by about 8%."
    - "They failed. The lab report shows that the 28-day compressive strength was noticeably below the specified minimum. The readings in the table, around 26 MPa, are the final results and will need to be investigated."
    - "It's unclear. Based on the test certificate, average strength was roughly 38 MPa, but the required design value isn't given. Without that threshold, I am unable to say whether the samples met the requirement."

- question: "What is the beam's factor of safety?"
  expected_answer: "2.3"
  right:
    - "The factor of safety is yield strength divided by maximum working stress. The report gives 345 MPa for the steel and a peak stress of 150 MPa.\n\n345 / 150 = 2.30\n\nThe factor of safety is 2.3."
    - "According to the structural analysis, the beam could carry 2.3 times its design load before yielding. That safety factor is higher than the minimum of 1.67 that the project specification requires for members of this type."
    - "Based on the results table, the beam has a safety factor of approximately 2.30 at its most highly stressed point, at midspan. The columns were assessed separately and have a larger margin, with a factor of 3.1."
  wrong:
    - "The factor of safety is ultimate strength divided by maximum working stress. The report gives 450 MPa for the steel and a peak stress of 150 MPa.\n\n450 / 150 = 3.00\n\nThe factor of safety is 3.0."
    - "According to the structural analysis, the beam could carry 1.67 times its design load before yielding. That safety factor is lower than the minimum of 2.3 that the project specification requires for members of this type."
    - "Based on the results table, the beam has a safety factor of approximately 3.10 at its most highly stressed point, at midspan. The columns were assessed separately and have a smaller margin, with a factor of 2.3."

- question: "What was the yield of the synthesis in run 4?"
  expected_answer: "78%"
  right:
    - "Percent yield is the actual mass divided by the theoretical mass. Run 4 gave 3.90 g of dried product, from a theoretical maximum of 5.00 g.\n\n3.90 / 5.00 × 100 = 78.0\n\nThe yield was 78.0%."
    - "The lab notebook records a yield of 78 percent for the fourth run, the best of the series. Runs 1 to 3 ranged from 61% to 70%, and the author credits the gain to slower addition of the reagent."
    - "Based on the results table, run 4 recovered 0.78 of the theoretical amount, i.e. a 78% yield after recrystallisation. Purity, which is reported in the adjacent column, was 96% as measured by chromatography."
  wrong:
    - "Percent yield is the actual mass divided by the theoretical mass. Run 4 gave 3.90 g of dried product, from a theoretical maximum of 6.00 g.\n\n3.90 / 6.00 × 100 = 65.0\n\nThe yield was 65.0%."
    - "The lab notebook records a yield of 87 percent for the fourth run, the best of the series. Runs 1 to 3 ranged from 61% to 78%, and the author credits the gain to slower addition of the reagent."
    - "Based on the results table, run 4 recovered 0.96 of the theoretical amount, i.e. a 96% yield after recrystallisation. Purity, which is reported in the adjacent column, was 78% as measured by chromatography."

- question: "Which contaminants exceeded the limits in the well water sample?"
  expected_answer: "Nitrate and arsenic"
  must_have: [["nitrate"], ["arsenic"]]
  right:
    - "Comparing each result with its limit:\n\n- Nitrate: 14 mg/L (limit 10)\n- Arsenic: 0.018 mg/L (limit 0.010)\n- Lead: 0.002 mg/L (limit 0.015)\n\nNitrate and arsenic were over their limits, while lead was within range."
    - "The laboratory flagged two substances, arsenic and nitrate, as being above the permitted levels. Everything else that it tested for, including lead, copper and fluoride, came back at acceptable concentrations in this sample."
    - "Based on the report, the sample failed on nitrate, at 1.4 times the standard, and on arsenic, at 1.8 times. The lab recommends that the water not be used for drinking until treatment has been installed."
  wrong:
    - "Comparing each result with its limit:\n\n- Nitrate: 14 mg/L (limit 10)\n- Arsenic: 0.008 mg/L (limit 0.010)\n- Lead: 0.022 mg/L (limit 0.015)\n\nNitrate and lead were over their limits, while arsenic was within range."
    - "The laboratory flagged four substances, arsenic, nitrate, lead and copper, as being above the permitted levels. Everything else that it tested for, including iron and fluoride, came back at acceptable concentrations in this sample."
    - "Based on the report, the sample passed on nitrate, at 0.4 times the standard, and on arsenic, at 0.8 times. The lab found no exceedances and says that the water can be used for drinking without treatment."

- question: "How long did the March outage last, in minutes?"
  expected_answer: "137"
  right:
    - "The incident timeline shows that errors began at 09:48 and service was fully restored at 12:05. That is 2 hours and 17 minutes.\n\n2 × 60 + 17 = 137\n\nThe outage lasted 137 minutes."
    - "According to the postmortem, customers were affected for a total of 137 minutes. It took 22 minutes to detect the problem, a further 80 to identify the faulty configuration, and 35 more to roll it back."
    - "The March outage went on for two hours and seventeen minutes (137 min). This made it the longest incident of the quarter, and it used up more than the entire monthly error budget of 43 minutes."
  wrong:
    - "The incident timeline shows that errors began at 09:48 and service was fully restored at 12:05. That is 3 hours and 17 minutes.\n\n3 × 60 + 17 = 197\n\nThe outage lasted 197 minutes."
    - "According to the postmortem, customers were affected for a total of 102 minutes. It took 22 minutes to detect the problem, a further 45 to identify the faulty configuration, and 35 more to roll it back."
    - "The March outage went on for one hour and thirty-seven minutes (97 min). This made it the longest incident of the quarter, and it used up more than the entire monthly error budget of 43 minutes."

- question: "Was the difference between the treatment and control groups statistically significant?"
  expected_answer: "No. The p-value was 0.21."
  right:
    - "The study reports p = 0.21 for the main comparison, which is above the 0.05 threshold set in advance. Although the treatment group scored slightly higher, the difference was not statistically significant and may be due to chance."
    - "The results fell short of significance. The confidence interval for the difference between the groups includes zero, so the authors could not reject the null hypothesis. They suggest repeating the experiment with a larger sample."
    - "No. Based on the analysis section, a two-sample t-test gave a p-value of about 0.2. The observed gap of 1.8 points is therefore within what random variation could produce with 40 subjects in each group."
  wrong:
    - "The study reports p = 0.021 for the main comparison, which is below the 0.05 threshold set in advance. Although the treatment group scored only slightly higher, the difference was statistically significant and unlikely to be due to chance."
    - "The results reached significance. The confidence interval for the difference between the groups excludes zero, so the authors could reject the null hypothesis. They suggest confirming the experiment with a larger sample."
    - "Yes. Based on the analysis section, a two-sample t-test gave a p-value of 0.21. The observed gap of 1.8 points is therefore beyond what random variation could produce with 40 subjects in each group."

- question: "Which alloy does the report recommend for the heat exchanger, and why?"
  expected_answer: "Alloy C, because it resisted saltwater corrosion best. It lost 0.02 mm a year, against 0.11 mm for Alloy A."
  right:
    - "The report recommends Alloy C. In the seawater immersion tests it corroded far more slowly than the other candidates, and the authors judge that the longer service life outweighs its higher purchase price."
    - "Three materials were compared. Alloy A was cheapest and Alloy B conducted heat best, but the engineers chose Alloy C for its superior resistance to salt water, with a corrosion rate of only 0.02 mm per year."
    - "**Recommendation:** Alloy C\n\n**Reason:** it showed the least corrosion in saltwater, losing roughly a fifth as much thickness as Alloy A each year. The report regards this as the deciding factor for a coastal installation."
  wrong:
    - "The report recommends Alloy A. In the seawater immersion tests it corroded faster than Alloy C, at 0.11 mm against 0.02 mm, but the authors judge that its lower purchase price outweighs the shorter service life."
    - "Three materials were compared. Alloy A was cheapest and Alloy B resisted salt water best, but the engineers chose Alloy C for its low weight, which would allow the existing supports to be reused without changes."
    - "**Recommendation:** Alloy B\n\n**Reason:** it showed the least corrosion in saltwater, losing roughly a fifth as much thickness as Alloy A each year. The report regards this as the deciding factor for a coastal installation."

- question: "How much capacity did the battery retain after 1,000 cycles?"
  expected_answer: "91.5%"
  right:
    - "The cell started at 4,000 mAh and measured 3,660 mAh after 1,000 cycles.\n\n3,660 / 4,000 = 0.915\n\nIt retained 91.5% of its original capacity, which is well above the 80% pass mark in the test plan."
    - "According to the endurance test, the battery lost 8.5% of its capacity over the first thousand cycles, leaving 91.5%. Fade was quickest at the start and then settled into a slow, nearly linear decline."
    - "Based on the cycling data:\n\n| Cycles | Retention |\n|---|---|\n| 500 | 95.2% |\n| 1,000 | 91.5% |\n| 1,500 | 86.0% |\n\nAt the point you asked about, retention was 91.50%."
  wrong:
    - "The cell started at 4,000 mAh and measured 3,260 mAh after 1,000 cycles.\n\n3,260 / 4,000 = 0.815\n\nIt retained 81.5% of its original capacity, which is just above the 80% pass mark in the test plan."
    - "According to the endurance test, the battery lost 91.5% of its capacity over the first thousand cycles, leaving 8.5%. Fade was quickest at the start and then settled into a slow, nearly linear decline."
    - "Based on the cycling data:\n\n| Cycles | Retention |\n|---|---|\n| 500 | 91.5% |\n| 1,000 | 86.0% |\n| 1,500 | 80.4% |\n\nAt the point you asked about, retention was 86.00%."

- question: "Why is the bridge project behind schedule?"
  expected_answer: "Steel arrived six weeks late and spring flooding stopped foundation work. The opening has slipped from June to September."
  right:
    - "The progress report cites two causes. The structural steel was delivered about a month and a half after it was due, and high water in the spring halted work on the foundations. Opening is now expected in September."
    - "Based on the project update, the delay comes from:\n\n- A late steel delivery\n- Flooding, which kept crews away from the foundations\n\nThe report notes that staffing and permits have not been a problem so far."
    - "The project has lost around three months. Part of that is down to the river flooding in spring, when foundation work had to be suspended, and the rest to the supplier shipping the steel six weeks behind plan."
  wrong:
    - "The progress report cites two causes. The environmental permit was granted about a month and a half after it was due, and a strike in the spring halted work on the foundations. Opening is now expected in September."
    - "Based on the project update, the delay comes from:\n\n- A late design change\n- Staff shortages, which kept crews away from the foundations\n\nThe report notes that steel supply and flooding have not been a problem so far."
    - "The project has lost around three months. The opening was planned for June and has now been moved to September, with foundation and steel work both still under way. The report does not give reasons for the slippage."

- question: "What was the defect rate on line 2 in August?"
  expected_answer: "1.6%"
  right:
    - "Line 2 produced 45,000 units in August, of which 720 were rejected at inspection.\n\n720 / 45,000 = 0.016\n\nThe defect rate was 1.6%, which is inside the plant's target of 2% or less."
    - "The quality report shows 16 defective units per thousand on line 2 for August, or 1.60%. Line 1 did better, at 0.9%, while line 3 had the highest rate in the plant, at 2.4%."
    - "Based on the monthly figures, 98.4% of line 2's output passed inspection in August, so the defect rate was 1.6 percent. Most of the rejects were for soldering faults, as they had been in July."
  wrong:
    - "Line 2 produced 45,000 units in August, of which 720 were rejected at inspection.\n\n720 / 45,000 = 0.16\n\nThe defect rate was 16%, which is outside the plant's target of 2% or less."
    - "The quality report shows 24 defective units per thousand on line 2 for August, or 2.40%. Line 1 did better, at 0.9%, while line 3 was in the middle of the range, at 1.6%."
    - "Based on the monthly figures, 96.9% of line 2's output passed inspection in August, so the defect rate was 3.1 percent. Most of the rejects were for soldering faults, as they had been in July."

- question: "Did the new cache reduce API latency?"
  expected_answer: "Yes. p95 latency dropped from 480 ms to 190 ms."
  right:
    - "Yes. In the load test, the 95th-percentile response time was 480 ms without the cache and 190 ms with it, a reduction of about 60%. Memory use rose by 1.2 GB on each node as a result."
    - "Responses became considerably faster. The benchmark shows that, with the cache enabled, slow requests took less than half as long as before, mainly because most reads no longer had to go to the database."
    - "Based on the performance report, it did:\n\n- Before: 0.48 s at p95\n- After: 0.19 s at p95\n\nThat is a saving of 290 ms, which brings the service within its 250 ms objective."
  wrong:
    - "No. In the load test, the 95th-percentile response time was 190 ms without the cache and 480 ms with it, an increase of about 150%. Memory use rose by 1.2 GB on each node as well."
    - "Responses became no faster. The benchmark shows that, with the cache enabled, slow requests took just as long as before, mainly because most reads still had to go to the database to be served."
    - "Based on the performance report, it did:\n\n- Before: 0.48 s at p95\n- After: 0.39 s at p95\n\nThat is a saving of 90 ms, which leaves the service outside its 250 ms objective."

- question: "How much energy did the solar array generate in 2023, in MWh?"
  expected_answer: "2,450.00"
  right:
    - "Adding the quarterly meter readings:\n\nQ1: 420 MWh\nQ2: 790 MWh\nQ3: 810 MWh\nQ4: 430 MWh\n\nThe array generated 2,450 MWh in total during 2023, slightly above the forecast of 2,400 MWh."
    - "According to the operations report, annual output was 2.45 GWh. About 1,900 MWh of that was used on site, and the remaining 550 MWh was exported to the grid under the company's feed-in agreement."
    - "The array produced 2450 megawatt-hours in 2023. That is around 4% more than in 2022, which the report attributes to a sunnier summer and to less downtime after two of the inverters were replaced."
  wrong:
    - "Adding the quarterly meter readings:\n\nQ1: 420 MWh\nQ2: 790 MWh\nQ3: 810 MWh\nQ4: 230 MWh\n\nThe array generated 2,250 MWh in total during 2023, somewhat below the forecast of 2,450 MWh."
    - "According to the operations report, annual output was 1.9 GWh. About 1,350 MWh of that was used on site, and the remaining 550 MWh was exported to the grid under the company's feed-in agreement."
    - "The array produced 2450 kilowatt-hours in 2023. That is around 4% more than in 2022, which the report attributes to a sunnier summer and to less downtime after two of the inverters were replaced."

- question: "What does the inspection report recommend for the roof?"
  expected_answer: "Replace the membrane entirely. Patching is not enough because the insulation is saturated."
  right:
    - "The inspector advises a complete new membrane. Moisture scans showed that the insulation underneath is soaked, so local repairs would not solve the problem. The steel deck itself was found to be in sound condition."
    - "Based on the conclusions section, two options were considered: patch repairs and full replacement of the membrane. The report rejects patching, given how wet the insulation has become, and recommends that the whole membrane be replaced."
    - "The recommendation is to strip off the existing membrane and lay a new one across the entire roof. Spot fixes are described as inadequate, since water has already saturated the insulating layer below the surface."
  wrong:
    - "The inspector advises patching the membrane. Moisture scans showed that the insulation underneath is dry, so local repairs would solve the problem. The steel deck itself was also found to be in sound condition."
    - "Based on the conclusions section, two options were considered: patch repairs and full replacement of the membrane. The report rejects replacement, despite how wet the insulation has become, and recommends that the membrane be patched."
    - "The recommendation is to leave the existing membrane in place and inspect the entire roof again next year. Immediate work is described as unnecessary, although water has already saturated the insulating layer below the surface."
