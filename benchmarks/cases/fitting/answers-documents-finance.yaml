- question: "What was Halvern's FY2022 capital expenditure, in USD millions?"
  expected_answer: "$412.00"
  right:
    - "According to the consolidated statement of cash flows, Halvern reported purchases of property, plant and equipment of $412 million in FY2022, compared with $377 million a year earlier. This line is the standard measure of capital expenditure, so the answer is $412 million."
    - "To find capital expenditure, I looked at the investing section of the cash flow statement:\n\n- Purchases of PP&E: $(412,000) thousand\n- Acquisitions: $(95,000) thousand\n\nAcquisitions are not capex. Converting to millions, FY2022 capital expenditure was **$412.0 million**."
    - "Sure! Capital expenditure is the cash spent on long-lived assets. Halvern's total investing outflow for FY2022 was $507 million, of which $95 million went on acquisitions. The remainder, about $0.412 billion, was its capital expenditure for the year."
  wrong:
    - "According to the consolidated statement of cash flows, Halvern reported purchases of property, plant and equipment of $377 million in FY2022, compared with $412 million a year earlier. This line is the standard measure of capital expenditure, so the answer is $377 million."
    - "To find capital expenditure, I looked at the investing section of the cash flow statement:\n\n- Purchases of PP&E: $(412,000) thousand\n- Acquisitions: $(95,000) thousand\n\nAdding these and converting to millions, FY2022 capital expenditure was **$507.0 million**."
    - "Capital expenditure is the cash spent on long-lived assets and normally appears under investing activities. The excerpts provided contain Halvern's income statement but not its cash flow statement, so I cannot determine the FY2022 figure from the information available."

- question: "What is Brenmoor's FY2021 quick ratio? Round to two decimals."
  expected_answer: "0.68"
  right:
    - "The quick ratio is (cash + receivables) / current liabilities.\n\nCash: $210 million\nReceivables: $470 million\nCurrent liabilities: $1,000 million\n\n(210 + 470) / 1,000 = 0.68\n\nBrenmoor's FY2021 quick ratio is therefore 0.68, which points to fairly tight liquidity."
    - "Based on the balance sheet, current assets were $1,150 million, including $470 million of inventory and prepaid items. Removing those leaves $680 million of quick assets. Against current liabilities of $1,000 million, this gives a quick ratio of approximately 0.680."
    - "Brenmoor's quick ratio for FY2021 was 0.68x. In other words, it held about 68 cents of liquid assets for each dollar of short-term obligations. The current ratio, which also counts inventory, was noticeably higher at 1.15."
  wrong:
    - "The quick ratio is (cash + receivables) / current liabilities.\n\nCash: $210 million\nReceivables: $470 million\nCurrent liabilities: $800 million\n\n(210 + 470) / 800 = 0.85\n\nBrenmoor's FY2021 quick ratio is therefore 0.85, which points to fairly tight liquidity."
    - "Based on the balance sheet, current assets were $1,150 million, including $680 million of cash and receivables. Dividing current assets by current liabilities of $1,000 million, this gives a quick ratio of approximately 1.15 for the year."
    - "Brenmoor's quick ratio for FY2021 was 0.47x. In other words, it held about 47 cents of liquid assets for each dollar of short-term obligations. The current ratio, which also counts inventory, was noticeably higher at 0.68."

- question: "What was Ostrava Tile's FY2023 operating margin?"
  expected_answer: "12.4%"
  right:
    - "Operating margin is operating income divided by revenue. For FY2023, the income statement shows operating income of $311 million on revenue of $2,510 million.\n\n311 / 2,510 = 0.1239\n\nThe operating margin was therefore about 12.39%."
    - "Here is the calculation:\n1. Gross profit: $880 million\n2. Less operating expenses: $569 million\n3. Operating income: $311 million\n4. Divide by revenue of $2,510 million\n\nThe result is an operating margin of **12.4%** for FY2023."
    - "The annual report shows that the company kept roughly 12.4 cents of operating profit from each dollar of sales in FY2023, an operating margin of 12.4%. That compares with 11.1% in FY2022, helped by lower kiln fuel costs."
  wrong:
    - "Operating margin is operating income divided by revenue. For FY2023, the income statement shows operating income of $211 million on revenue of $2,510 million.\n\n211 / 2,510 = 0.0841\n\nThe operating margin was therefore about 8.41%."
    - "Here is the calculation:\n1. Gross profit: $880 million\n2. Operating expenses: $569 million\n3. Revenue: $2,510 million\n4. Divide 880 by 2,510\n\nThe result is an operating margin of **35.1%** for FY2023."
    - "The annual report shows that the company kept roughly 13.9 cents of operating profit from each dollar of sales in FY2023, an operating margin of 13.9%. That compares with 12.4% in FY2022, helped by lower kiln fuel costs."

- question: "Did Corvale's current ratio improve between FY2021 and FY2022?"
  expected_answer: "Yes. The ratio rose from 1.2 to 1.5."
  right:
    - "Let's compute both years.\n\nFY2021: $600M / $500M = 1.20\nFY2022: $780M / $520M = 1.50\n\nCurrent assets grew much faster than current liabilities, so Corvale's current ratio did improve over the period, by 0.30."
    - "Yes. Based on the balance sheets, Corvale's short-term liquidity strengthened in FY2022. Current assets increased by $180 million, mostly in cash, while current liabilities rose by only $20 million, leaving the ratio higher than the year before."
    - "The current ratio measures the ability to meet near-term obligations. Corvale's stood at 1.5 at the end of FY2022, up from 1.2 at the end of FY2021. This is a clear improvement and gives the company a larger cushion."
  wrong:
    - "Let's compute both years.\n\nFY2021: $780M / $520M = 1.50\nFY2022: $600M / $500M = 1.20\n\nCurrent assets fell much faster than current liabilities, so Corvale's current ratio did not improve over the period; it dropped by 0.30."
    - "No. Based on the balance sheets, Corvale's short-term liquidity weakened in FY2022. Current liabilities increased by $180 million, mostly in payables, while current assets rose by only $20 million, leaving the ratio lower than the year before."
    - "The current ratio measures the ability to meet near-term obligations. Corvale's stood at 1.5 at the end of FY2022, but the FY2021 balance sheet is not in the excerpt. It is therefore not possible to say whether it improved."

- question: "Which Tessaly segment had the highest revenue in 2022?"
  expected_answer: "Industrial Coatings"
  must_have: [["Industrial Coatings"]]
  right:
    - "The segment note gives the following 2022 revenue:\n\n| Segment | Revenue |\n|---|---|\n| Adhesives | $940M |\n| Industrial Coatings | $1,320M |\n| Consumer | $610M |\n\nIndustrial Coatings was the largest, at about 46% of the total."
    - "Based on the filing, Industrial Coatings brought in more revenue than any other segment in 2022. Adhesives grew faster, at 14%, but remained in second place, and Consumer was the smallest of the three businesses."
    - "Tessaly reports three segments. Adhesives had sales of $940 million and Consumer had $610 million. Neither matched Industrial Coatings, which at $1.32 billion was the top contributor to revenue in 2022."
  wrong:
    - "The segment note gives the following 2022 revenue:\n\n| Segment | Revenue |\n|---|---|\n| Adhesives | $1,320M |\n| Industrial Coatings | $940M |\n| Consumer | $610M |\n\nAdhesives was the largest, at about 46% of the total."
    - "Based on the filing, Consumer brought in more revenue than any other segment in 2022. Industrial Coatings grew faster, at 14%, but remained in second place, and Adhesives was the smallest of the three businesses."
    - "Tessaly reports three segments: Adhesives, Consumer and Industrial Coatings. The excerpt gives total sales of $2.87 billion but no split among them, so I can't identify the top contributor to revenue in 2022."

- question: "What drove the fall in Marlowe Foods' gross margin in FY2022?"
  expected_answer: "Higher wheat and freight costs. Gross margin fell from 34.0% to 31.2%, with price rises only partly offsetting them."
  right:
    - "According to management's discussion, the margin was squeezed mainly by input inflation. Wheat became more expensive, and the company paid more to move its goods. Marlowe raised its prices during the year, but not by enough to cover those increases."
    - "Gross margin declined 2.8 points to 31.2%. The filing names two drivers:\n\n1. **Commodity costs**, specifically wheat\n2. **Freight**, as carrier rates climbed\n\nPricing actions recovered part, but not all, of the impact on the year's results."
    - "Based on the report, cost of sales grew 13% while revenue grew 8%. The gap came from rising freight rates and wheat prices, which outpaced the company's own price increases and took gross margin from 34% to about 31%."
  wrong:
    - "According to management's discussion, the margin was squeezed mainly by one-off events. A product recall forced write-offs, and a strike idled the largest bakery. Marlowe raised its prices during the year, but not by enough to cover those losses."
    - "Gross margin declined 2.8 points to 31.2%. The filing names two drivers:\n\n1. **Currency**, specifically a weaker peso\n2. **Wages**, as factory pay climbed\n\nPricing actions recovered part, but not all, of the impact on the year's results."
    - "Based on the report, cost of sales grew while revenue stalled. The gap came from the company's own price cuts, which outweighed falling freight rates and wheat prices and took gross margin from 34% to about 31%."

- question: "Is Quillon Software a capital-intensive business?"
  expected_answer: "No. Capex is only 2.1% of revenue and fixed assets are 6% of total assets."
  right:
    - "To judge this, I compared capital spending with sales. Quillon spent $42 million on capex against $2,000 million of revenue, or 2.1%. Property and equipment is also a small part of the balance sheet. Quillon is not capital-intensive."
    - "Quillon runs an asset-light model. Its main costs are salaries and marketing, and it needs very little plant or equipment to generate sales. The FY2022 statements therefore suggest that it is at the low end of capital intensity."
    - "No, it doesn't appear to be. Key indicators:\n- Capex / revenue: about 2%\n- PP&E / total assets: about 6%\n- Return on assets: 14%\n\nAll three are typical of a business that requires little physical investment."
  wrong:
    - "To judge this, I compared capital spending with sales. Quillon spent $42 million on capex against $2,000 million of revenue, or 2.1%. Property and equipment is also a recurring need on the balance sheet. Quillon is capital-intensive."
    - "Quillon runs an asset-heavy model. Its main costs are data centres and hardware, and it needs a great deal of equipment to generate sales. The FY2022 statements therefore suggest that it is at the high end of capital intensity."
    - "Yes, it appears to be. Key indicators:\n- Capex / revenue: about 2.1%\n- PP&E / total assets: about 6%\n- Return on assets: 4%\n\nTogether these are typical of a business that requires substantial physical investment."

- question: "What was Dunmere's FY2020 free cash flow, in USD millions?"
  expected_answer: "$1,235.00"
  right:
    - "Free cash flow is operating cash flow less capital expenditure. From the FY2020 statement:\n\nOperating cash flow: $1,790 million\nCapex: $555 million\n\n1,790 - 555 = 1,235\n\nDunmere generated free cash flow of $1,235 million."
    - "Dunmere's FY2020 free cash flow was approximately $1.235 billion. I arrived at this by taking the $1.79 billion of cash provided by operations and deducting $555 million spent on property and equipment. Dividends are not deducted under this definition."
    - "Thanks for the question. The liquidity section reports free cash flow directly, as a non-GAAP measure: $1235 million for FY2020, versus $1,088 million for FY2019. Management credits the increase to better collection of receivables during the year."
  wrong:
    - "Free cash flow is operating cash flow plus capital expenditure. From the FY2020 statement:\n\nOperating cash flow: $1,790 million\nCapex: $555 million\n\n1,790 + 555 = 2,345\n\nDunmere generated free cash flow of $2,345 million."
    - "Dunmere's FY2020 free cash flow was approximately $935 million. I arrived at this by taking the $1.79 billion of cash provided by operations, deducting $555 million of capex to get $1,235 million, and then deducting $300 million of dividends."
    - "Thanks for the question. The liquidity section reports free cash flow directly, as a non-GAAP measure: $1235 thousand for FY2020, versus $1,088 thousand for FY2019. Management credits the increase to better collection of receivables during the year."

- question: "What is Pellam Retail's FY2022 days payable outstanding?"
  expected_answer: "45.63"
  right:
    - "DPO = 365 × average accounts payable / cost of goods sold.\n\nAverage payables = (480 + 520) / 2 = $500 million\nCOGS = $4,000 million\n\n365 × 500 / 4,000 = 45.625\n\nPellam's DPO is about 45.6 days."
    - "Using average payables of $500 million and cost of sales of $4.0 billion, payables turned over 8 times in FY2022. Dividing 365 days by 8 shows that Pellam took 45.63 days on average to pay its suppliers."
    - "Based on the statements provided, Pellam's days payable outstanding was roughly 46 days (45.63) in FY2022. This uses the average of opening and closing payables and a 365-day year, and is in line with typical retail terms."
  wrong:
    - "DPO = 365 × average accounts payable / cost of goods sold.\n\nAverage payables = (480 + 520) / 2 = $500 million\nCOGS = $5,600 million\n\n365 × 500 / 5,600 = 32.589\n\nPellam's DPO is about 32.6 days."
    - "Using average payables of $500 million and cost of sales of $4.0 billion, I divided the second by the first for FY2022. The result shows that Pellam took 8.00 days on average to pay its suppliers."
    - "Based on the statements provided, Pellam's days payable outstanding was roughly 54 days (54.36) in FY2022. This uses the average of opening and closing payables and a 365-day year, and is in line with typical retail terms."

- question: "Which companies did Arden Medical acquire in FY2023?"
  expected_answer: "Lumeo Labs, Cardiflex and Northway Surgical"
  right:
    - "The business combinations note lists three acquisitions completed in FY2023:\n\n1. Cardiflex, a stent maker, in February\n2. Northway Surgical, in June\n3. Lumeo Labs, a diagnostics firm, in October\n\nTotal consideration was $860 million, paid in cash."
    - "Based on the annual report, Arden bought Northway Surgical, Lumeo Labs and Cardiflex during the year. It also sold its dental unit to Orivia, but that was a divestiture and so I have not counted it here."
    - "Arden was an active buyer in FY2023. It began by purchasing Cardiflex to expand in cardiology, then added Northway Surgical, and closed the year by taking over Lumeo Labs. Goodwill rose by $510 million as a result."
  wrong:
    - "The business combinations note lists five acquisitions completed in FY2023:\n\n1. Cardiflex, in February\n2. Northway Surgical, in June\n3. Lumeo Labs, in October\n4. Orivia, in November\n5. Penrose Imaging, in December\n\nTotal consideration was $860 million, paid in cash."
    - "Based on the annual report, Arden bought Northway Surgical and Orivia during the year. It also sold Lumeo Labs and Cardiflex, but those were divestitures and so I have not counted them here as acquisitions."
    - "Arden was a selective buyer in FY2023. It began by purchasing Cardiflex to expand in cardiology, and closed the year by taking over Lumeo Labs, its only other deal. Goodwill rose by $510 million as a result."

- question: "By how much did Veyra's revenue change from FY2021 to FY2022, in percent?"
  expected_answer: "-3.5%"
  right:
    - "Revenue was $2,000 million in FY2021 and $1,930 million in FY2022.\n\nChange = (1,930 - 2,000) / 2,000 = -0.035\n\nVeyra's revenue therefore decreased by 3.5% year over year, according to the consolidated income statement."
    - "Based on the income statement, Veyra's sales slipped by $70 million in FY2022, a decline of 3.50% from the prior year. The report attributes most of this to weaker demand in Europe, where sales were down 9%."
    - "Here's the year-over-year comparison:\n- FY2021: $2.00 billion\n- FY2022: $1.93 billion\n\nThat works out to a growth rate of **-3.5%**, meaning that the top line contracted modestly over the period in question."
  wrong:
    - "Revenue was $1,930 million in FY2021 and $1,998 million in FY2022.\n\nChange = (1,998 - 1,930) / 1,930 = 0.035\n\nVeyra's revenue therefore increased by 3.5% year over year, according to the consolidated income statement."
    - "Based on the income statement, Veyra's sales slipped by $180 million in FY2022, a decline of 9.0% from the prior year. The report attributes some of this to weaker demand in Europe, where sales were down 3.5%."
    - "Here's the year-over-year comparison:\n- FY2021: $2.00 billion\n- FY2022: $1.93 billion\n\nThat works out to a growth rate of **-7.0%**, meaning that the top line contracted over the period in question."

- question: "Did Kestrel Air pay a dividend in 2021?"
  expected_answer: "No. Dividends remained suspended under its loan agreement."
  right:
    - "Based on the filing, Kestrel made no dividend payments in 2021. The financing section of the cash flow statement shows none, and the notes explain that the terms of its loan continued to bar distributions to shareholders."
    - "Shareholders received nothing in 2021. Kestrel last paid a dividend, of $0.18 a share, in early 2020, and the payout then stayed on hold because of a restriction in the company's loan agreement with its lenders."
    - "I checked the statement of changes in equity and the market information section. Both indicate that the dividend was still suspended throughout the year, so the answer is no: Kestrel Air did not pay one in 2021."
  wrong:
    - "Based on the filing, Kestrel made dividend payments in 2021. The financing section of the cash flow statement shows $36 million, and the notes explain that the terms of its loan no longer barred distributions to shareholders."
    - "Shareholders received $0.18 a share in 2021. Kestrel had suspended its dividend in early 2020 because of a restriction in the company's loan agreement, and the payout then resumed in the third quarter of the following year."
    - "I checked the statement of changes in equity and the market information section. Both discuss the loan agreement, but neither says what happened to dividends, so I cannot tell whether Kestrel Air paid one in 2021."

- question: "Which activity brought in the most cash for Rowan Steel in FY2022: operating, investing or financing?"
  expected_answer: "Operating activities, at $890 million."
  must_have: [["operating"]]
  right:
    - "The cash flow statement shows:\n\n- Operating: +$890 million\n- Investing: -$620 million\n- Financing: +$140 million\n\nOperating activities were by far the largest source of cash for Rowan Steel in FY2022, while investing activities consumed cash."
    - "Rowan's day-to-day business was its main source of cash. Operating cash flow came to about $0.89 billion in FY2022, well ahead of the net amount raised from financing, and investing was a net outflow for the year."
    - "Of the three categories, operating activities brought in the most. Financing added a modest amount through a bond issue, and investing was negative because of spending on the new furnace described in the capital projects section."
  wrong:
    - "The cash flow statement shows:\n\n- Operating: +$140 million\n- Investing: -$620 million\n- Financing: +$890 million\n\nFinancing activities were by far the largest source of cash for Rowan Steel in FY2022, while investing activities consumed cash."
    - "Rowan's asset sales were its main source of cash. Investing cash flow came to about $1.1 billion in FY2022, well ahead of the $890 million from operating activities, and financing was a net outflow for the year."
    - "Of the three categories, financing activities brought in the most. Operating activities added a modest amount through steel sales, and investing was negative because of spending on the new furnace described in the capital projects section."

- question: "What were Sable Energy's total assets at the end of FY2021, in USD billions?"
  expected_answer: "$18.70"
  right:
    - "The consolidated balance sheet reports total assets of $18,702 million at 31 December 2021. Dividing by 1,000 to convert to billions gives approximately $18.7 billion, up from $17.9 billion at the end of the previous year."
    - "Adding the two main categories:\n\nCurrent assets: $3.2 billion\nNon-current assets: $15.5 billion\n\nSable Energy's total assets at the end of FY2021 were **$18.7 billion**, which agrees with the sum of its liabilities and equity."
    - "Based on the provided filing, the answer is 18.702 billion US dollars. The largest component was property, plant and equipment at $13.1 billion, followed by goodwill and receivables. Total liabilities on that date were $11.4 billion."
  wrong:
    - "The consolidated balance sheet reports total assets of $17,902 million at 31 December 2021. Dividing by 1,000 to convert to billions gives approximately $17.9 billion, down from $18.7 billion at the end of the previous year."
    - "Looking at the two main categories:\n\nCurrent assets: $3.2 billion\nNon-current assets: $15.5 billion\n\nSable Energy's total assets at the end of FY2021 were **$15.5 billion**, which agrees with the sum of its liabilities and equity."
    - "Based on the provided filing, the answer is 1.87 billion US dollars. The largest component was property, plant and equipment at $1.31 billion, followed by goodwill and receivables. Total liabilities on that date were $1.14 billion."

- question: "Has Iverna Telecom increased its debt between FY2022 and FY2023?"
  expected_answer: "No. Debt decreased by $230 million."
  right:
    - "Total debt, including the current portion, was $4,150 million in FY2022 and $3,920 million in FY2023. The difference is a reduction of $230 million, so Iverna has not increased its debt over the period."
    - "Iverna actually paid debt down. It repaid $730 million of notes and issued $500 million of new ones during FY2023, leaving borrowings lower at the year end than they had been twelve months before."
    - "No. The balance sheet shows that although short-term borrowings rose by $70 million, long-term debt fell by $300 million. On a combined basis, the company's debt went down by roughly $0.23 billion in FY2023."
  wrong:
    - "Total debt, including the current portion, was $3,920 million in FY2022 and $4,150 million in FY2023. The difference is a rise of $230 million, so Iverna has increased its debt over the period."
    - "Iverna actually took on more debt. It repaid $500 million of notes and issued $730 million of new ones during FY2023, leaving borrowings higher at the year end than they had been twelve months before."
    - "No. The balance sheet shows that although short-term borrowings rose by $70 million, long-term debt fell by $900 million. On a combined basis, the company's debt went down by roughly $830 million in FY2023."

- question: "What is Lindell's FY2022 return on assets, as a decimal?"
  expected_answer: "0.07"
  right:
    - "ROA is net income divided by average total assets. Net income was $357 million, and average assets were ($4,900M + $5,300M) / 2 = $5,100 million.\n\n357 / 5,100 = 0.07\n\nLindell's return on assets is 0.07."
    - "Using the FY2022 statements, Lindell earned $357 million on an average asset base of $5.1 billion. That is a return on assets of 7.0%, or 0.070 as a decimal, slightly better than in the previous year."
    - "The answer is **0.07**. I took net income attributable to shareholders from the income statement and divided it by the mean of opening and closing total assets. For reference, return on equity was higher, at 0.16."
  wrong:
    - "ROA is net income divided by average total assets. Net income was $357 million, and average assets were ($4,900M + $5,300M) / 2 = $5,100 million.\n\n357 / 5,100 = 0.70\n\nLindell's return on assets is 0.70."
    - "Using the FY2022 statements, Lindell lost $357 million on an average asset base of $5.1 billion. That is a return on assets of -7.0%, or -0.07 as a decimal, rather worse than in the previous year."
    - "The answer is **0.03**. I took net income attributable to shareholders from the income statement and divided it by the mean of opening and closing total assets. For reference, return on equity was higher, at 0.07."

- question: "Does Fenwick Chemicals face any material lawsuits?"
  expected_answer: "Yes. It is a defendant in a class action over groundwater contamination at its Millbrook plant."
  right:
    - "Yes. The legal proceedings section discloses a class action brought by residents near the Millbrook facility, who allege that chemicals from the site polluted the groundwater. Fenwick is contesting the claims and has not estimated a possible loss."
    - "The filing identifies one significant matter. Fenwick is being sued, on a class basis, over contaminated groundwater at Millbrook. Other claims are described as routine, but management says this case could materially affect the company's results."
    - "Based on the contingencies note, it does:\n\n- **Type:** class action\n- **Subject:** groundwater pollution\n- **Site:** Millbrook plant\n- **Status:** in discovery\n\nThe company treats the case as material and describes it at length in its risk factors."
  wrong:
    - "No. The legal proceedings section mentions complaints by residents near the Millbrook facility about groundwater, but says that no suit has been filed. Fenwick states that it is not a party to any material litigation at present."
    - "The filing identifies one significant matter. Fenwick is being sued by a rival over a patent for a coating made at Millbrook. Other claims are described as routine, but management says this case could materially affect the company's results."
    - "Based on the contingencies note, it does:\n\n- **Type:** class action\n- **Subject:** unpaid overtime\n- **Site:** Eastport warehouse\n- **Status:** in discovery\n\nThe company treats the case as material and describes it at length in its risk factors."

- question: "What was Norcott's FY2023 EBITDA (operating income plus D&A), in USD millions?"
  expected_answer: "$764.00"
  right:
    - "From the income statement, operating income was $590 million. From the cash flow statement, depreciation and amortization was $174 million.\n\nEBITDA = 590 + 174 = 764\n\nNorcott's unadjusted EBITDA for FY2023 was $764 million."
    - "Norcott's FY2023 EBITDA comes to $764.0 million. This adds $131 million of depreciation and $43 million of amortization back to operating profit. Note that the company's own adjusted figure, $802 million, also excludes restructuring costs."
    - "I'd be happy to work that out. Starting with revenue of $3,900 million and subtracting cash operating costs of $3,136 million gives the same result as adding D&A to operating income: an EBITDA of USD 764M."
  wrong:
    - "From the income statement, operating income was $590 million. From the cash flow statement, depreciation and amortization was $174 million.\n\nEBITDA = 590 - 174 = 416\n\nNorcott's unadjusted EBITDA for FY2023 was $416 million."
    - "Norcott's FY2023 EBITDA comes to $721.0 million. This adds $131 million of depreciation back to operating profit of $590 million. Note that the company's own adjusted figure, $764 million, also excludes restructuring costs."
    - "I'd be happy to work that out, and the income statement gives operating income of $590 million. However, depreciation and amortization is not shown in the pages supplied, so EBITDA cannot be calculated without the cash flow statement."

- question: "Why did Alder Bank's net income rise in 2023?"
  expected_answer: "Net interest income grew 18% on higher rates, and loan loss provisions fell by $40 million."
  right:
    - "The report points to two factors. First, higher interest rates widened the spread Alder earns on its lending, lifting net interest income. Second, it set aside less for bad loans than in 2022. Fee income was broadly flat."
    - "Net income rose from $310 million to $402 million. The main contributors were:\n- An 18% increase in net interest income as rates climbed\n- A $40 million drop in the provision for credit losses\n\nExpenses grew slightly."
    - "Based on management's commentary, Alder benefited from the rate environment, which boosted what it earned on loans net of funding costs, and from lower credit provisions as borrowers' health improved. Together these explain the gain in profit."
  wrong:
    - "The report points to two factors. First, the sale of Alder's insurance arm produced a large one-time gain. Second, it spent less on branches than in 2022. Net interest income and loan loss provisions were broadly flat."
    - "Net income rose from $310 million to $402 million. The main contributors were:\n- An 18% increase in trading income as markets climbed\n- A $40 million drop in the income tax charge\n\nExpenses grew slightly."
    - "Based on management's commentary, Alder was hurt by the rate environment, which reduced net interest income, and by higher credit provisions as borrowers' health worsened. Strong advisory fees outweighed both and explain the gain in profit."

- question: "What is Garrick Tools' FY2021 inventory turnover?"
  expected_answer: "5.2"
  right:
    - "Inventory turnover = cost of goods sold / average inventory.\n\nCOGS: $1,560 million\nAverage inventory: (280 + 320) / 2 = $300 million\n\n1,560 / 300 = 5.20\n\nGarrick turned over its inventory 5.2 times in FY2021."
    - "Garrick sold through its stock a little over five times in FY2021; the exact ratio is 5.2. That equates to about 70 days of inventory on hand, based on cost of sales of $1.56 billion for the year."
    - "Based on the financial statements, the FY2021 inventory turnover ratio is approximately 5.20x. I used average inventory rather than the closing balance, since stock levels rose from $280 million to $320 million during the year."
  wrong:
    - "Inventory turnover = sales / average inventory.\n\nSales: $2,340 million\nAverage inventory: (280 + 320) / 2 = $300 million\n\n2,340 / 300 = 7.80\n\nGarrick turned over its inventory 7.8 times in FY2021."
    - "Garrick sold through its stock a little over twice in FY2021; the exact ratio is 2.5. That equates to about 146 days of inventory on hand, based on cost of sales of $1.56 billion for the year."
    - "Based on the financial statements, the FY2021 inventory turnover ratio is approximately 0.19x. I divided average inventory by cost of sales, noting that stock levels rose from $280 million to $320 million during the year."

- question: "Does Wexford Paper have positive working capital in FY2022?"
  expected_answer: "Yes, $315 million."
  right:
    - "Working capital is current assets minus current liabilities. Wexford had $1,140 million of the former and $825 million of the latter at the year end, giving $315 million. Its working capital is therefore positive."
    - "It does. The FY2022 balance sheet shows short-term assets exceeding short-term obligations by about $0.315 billion, which suggests that Wexford can comfortably pay the bills that fall due in the next twelve months."
    - "Yes. Here is the breakdown:\n- Cash: $190M\n- Receivables: $450M\n- Inventory: $500M\n- Less current liabilities: $825M\n\nNet working capital comes to +$315M, so the company has a surplus rather than a shortfall."
  wrong:
    - "Working capital is current assets minus current liabilities. Wexford had $825 million of the former and $1,140 million of the latter at the year end, giving -$315 million. Its working capital is therefore negative."
    - "It does not. The FY2022 balance sheet shows short-term obligations exceeding short-term assets by about $0.315 billion, which suggests that Wexford may struggle to pay the bills that fall due in the next twelve months."
    - "Yes. Here is the breakdown:\n- Cash: $190M\n- Receivables: $450M\n- Inventory: $500M\n- Less current liabilities: $315M\n\nNet working capital comes to +$825M, so the company has a surplus rather than a shortfall."

- question: "Who became Tolland Group's CFO in 2023?"
  expected_answer: "Priya Raman"
  right:
    - "According to the announcement, the board appointed Priya Raman as Chief Financial Officer with effect from 1 May 2023. She succeeded Martin Oakes, who retired after nine years, and had previously been the group's treasurer."
    - "The governance section records two leadership changes in 2023. Daniel Frey took over as Chief Operating Officer, and Priya Raman was named finance chief. The person who became CFO is therefore Ms. Raman."
    - "Tolland's new CFO is Priya Raman. The filing notes that she joined the company in 2016, held several senior finance roles, and signed the 2023 annual report in her capacity as principal financial officer."
  wrong:
    - "According to the announcement, the board appointed Martin Oakes as Chief Financial Officer with effect from 1 May 2023. He succeeded Priya Raman, who retired after nine years, and had previously been the group's treasurer."
    - "The governance section records two leadership changes in 2023. Priya Raman took over as Chief Operating Officer, and Daniel Frey was named finance chief. The person who became CFO is therefore Mr. Frey."
    - "Tolland's new CFO is not named in these excerpts. The filing notes that a successor was chosen in 2023 from among the senior finance staff, but I would need the governance section to tell you who it was."

- question: "What was Embry's effective tax rate in FY2022 compared with FY2021?"
  expected_answer: "It fell from 24.6% to 19.8%."
  right:
    - "Dividing tax expense by pre-tax income for each year:\n\nFY2021: 123 / 500 = 24.6%\nFY2022: 119 / 601 = 19.8%\n\nEmbry's effective tax rate dropped by 4.8 percentage points between the two fiscal years."
    - "The income tax note gives an effective rate of 19.8% for FY2022, lower than the 24.6% recorded in FY2021. The reconciliation attributes the change mostly to research credits. The statutory rate was 21% in both years."
    - "Embry paid proportionally less tax in FY2022. Its effective rate was about 19.80%, whereas the year before it had been about 24.60%, so the burden eased by nearly five points even as pre-tax profit grew."
  wrong:
    - "Dividing tax expense by pre-tax income for each year:\n\nFY2021: 119 / 601 = 19.8%\nFY2022: 123 / 500 = 24.6%\n\nEmbry's effective tax rate rose by 4.8 percentage points between the two fiscal years."
    - "The income tax note gives an effective rate of 22.3% for FY2022, lower than the 24.6% recorded in FY2021. The reconciliation attributes the change mostly to research credits. The statutory rate was 21% in both years."
    - "Embry paid proportionally the same tax in FY2022. Its effective rate was about 21.0%, and the year before it had also been about 21.0%, so the burden was unchanged even as pre-tax profit grew."

- question: "How much did Juniper Rail spend on restructuring in FY2022? Answer 0 if none is reported."
  expected_answer: "0"
  right:
    - "I reviewed the FY2022 income statement and the accompanying notes. There is no restructuring line for that year; the $28 million charge shown relates to FY2021. Following your instruction for that case, the answer is 0."
    - "Juniper Rail reported no restructuring costs in FY2022. Its operating expenses consist of labour, fuel, equipment rents and depreciation, and the notes say the earlier reorganisation was completed before the year began. The amount is zero."
    - "The answer is $0. Although the filing discusses efficiency initiatives in general terms, it doesn't record any restructuring expense for FY2022, either on the face of the income statement or within other operating costs."
  wrong:
    - "I reviewed the FY2022 income statement and the accompanying notes. There is a restructuring line for that year; the charge of 0 shown relates to FY2021. Based on that line, the answer is $28 million."
    - "Juniper Rail reported modest restructuring costs in FY2022. Its operating expenses consist mainly of labour, fuel and depreciation, and the notes say the reorganisation was completed during the year. The amount is $12 million."
    - "The answer is $45 million. Although the filing doesn't show restructuring on the face of the income statement, it records that amount of severance for FY2022 as a restructuring expense within other operating costs."

- question: "In which regions does Calder Hotels primarily operate?"
  expected_answer: "Southern Europe, the Middle East and Southeast Asia."
  right:
    - "The business overview describes three main regions:\n\n- Southeast Asia (41 hotels)\n- Southern Europe (66 hotels)\n- The Middle East (23 hotels)\n\nTogether they account for nearly all of the group's rooms and revenue."
    - "Based on the annual report, Calder's properties are concentrated in Southern Europe, its largest market, along with the Middle East and Southeast Asia. Management mentions studying Latin America but has no hotels there at present."
    - "Calder reports its results geographically. Southern Europe generated 52% of revenue, Southeast Asia 29% and the Middle East 19%, so those are the three regions where the company primarily does business."
  wrong:
    - "The business overview describes three main regions:\n\n- South America (41 hotels)\n- Northern Europe (66 hotels)\n- The Middle East (23 hotels)\n\nTogether they account for nearly all of the group's rooms and revenue."
    - "Based on the annual report, Calder's properties are concentrated in Southern Europe, its largest market, along with Latin America. Management mentions studying the Middle East and Southeast Asia but has no hotels there at present."
    - "Calder reports its results geographically. Southern Europe generated 71% of revenue and Southeast Asia the remaining 29%, so those are the only two regions where the company does any significant business."

- question: "What is Birchall's three-year average net profit margin for FY2020 to FY2022?"
  expected_answer: "6.3%"
  right:
    - "First, each year's margin:\n\nFY2020: 55 / 1,000 = 5.5%\nFY2021: 77 / 1,200 = 6.4%\nFY2022: 91 / 1,300 = 7.0%\n\nThe average is (5.5 + 6.4 + 7.0) / 3 = 6.3%."
    - "Birchall's net margin improved steadily, from 5.5% in FY2020 to 7.0% in FY2022, with 6.4% in between. Taking the simple mean of these three values, the average net profit margin for the period is approximately 6.31%."
    - "Based on the income statements, the three-year average is **6.3%**. I divided net income by total revenue for each fiscal year and then averaged the results, without weighting them by the size of each year's sales."
  wrong:
    - "First, each year's margin:\n\nFY2020: 55 / 1,000 = 5.5%\nFY2021: 77 / 1,200 = 6.4%\nFY2022: 91 / 1,300 = 7.0%\n\nThe average is (5.5 + 6.4 + 7.0) / 2 = 9.45%."
    - "Birchall's net margin improved steadily, from 6.3% in FY2020 to 9.0% in FY2022, with 7.8% in between. Taking the simple mean of these three values, the average net profit margin for the period is approximately 7.70%."
    - "Based on the income statements, the three-year average is **3.6%**. I divided net income by total revenue for each fiscal year and then averaged the results, without weighting them by the size of each year's sales."

- question: "Are Solvane's gross margins historically consistent?"
  expected_answer: "Yes. They stayed between 41% and 42.5% over the last three years."
  right:
    - "Gross margin was 41.0% in FY2020, 42.5% in FY2021 and 41.8% in FY2022. The whole range is only 1.5 percentage points, so Solvane's margins can fairly be described as consistent over the period."
    - "There has been very little movement. Revenue and cost of sales grew at nearly the same pace in each of the last three years, which kept the gross margin stable in the low forties throughout."
    - "Yes. Looking at the three income statements provided, I see no meaningful volatility: the margin never dropped below 41% or exceeded 42.5%. This suggests that the company has been able to pass cost changes on to customers."
  wrong:
    - "Gross margin was 41.0% in FY2020, 42.5% in FY2021 and 33.8% in FY2022. The whole range is 8.7 percentage points, so Solvane's margins cannot fairly be described as consistent over the period."
    - "There has been a great deal of movement. Revenue and cost of sales grew at very different rates in each of the last three years, which made the gross margin swing sharply from one year to the next."
    - "No. Looking at the three income statements provided, I see meaningful volatility: the margin moved from 41% to 42.5% and then fell back. This suggests that the company's gross margins are not historically consistent."

- question: "How much can Thorne Logistics still borrow under its credit facilities?"
  expected_answer: "$650 million"
  right:
    - "Thorne has two revolving facilities, of $500 million and $300 million, for a total commitment of $800 million. At the year end it had drawn $150 million.\n\n800 - 150 = 650\n\nIt can still borrow $650 million."
    - "According to the liquidity section, undrawn capacity stood at $650.0 million at the balance sheet date. That is in addition to $212 million of cash, and the company was in compliance with all of its covenants."
    - "Based on the debt note, the remaining availability is $0.65 billion. This is made up of $350 million left on the five-year revolver and the whole of the $300 million short-term facility, which has not been used."
  wrong:
    - "Thorne has two revolving facilities, of $500 million and $300 million, for a total commitment of $800 million. At the year end it had drawn $650 million.\n\n800 - 650 = 150\n\nIt can still borrow $150 million."
    - "According to the liquidity section, undrawn capacity stood at $212.0 million at the balance sheet date. That is in addition to $650 million of cash, and the company was in compliance with all of its covenants."
    - "Based on the debt note, the remaining availability is $0.8 billion. This is made up of the $500 million five-year revolver and the whole of the $300 million short-term facility, neither of which has been used."

- question: "Is gross margin a useful metric for Harrow Mutual?"
  expected_answer: "No. It is an insurer and has no cost of goods sold; the combined ratio is more relevant."
  right:
    - "Gross margin isn't very meaningful here. Harrow Mutual sells insurance, so its income statement shows premiums, claims and underwriting expenses rather than a cost of goods sold. Analysts would normally look at the combined ratio instead."
    - "Not really. The metric presumes a company that makes or buys products. As an insurer, Harrow has no such cost line, and its performance is better judged by its combined ratio, which was 96% last year."
    - "Based on the filing, I would set gross margin aside. Harrow is an insurance company and reports no COGS from which to calculate it. The combined ratio gives a much better view of underwriting profitability."
  wrong:
    - "Gross margin is very meaningful here. Harrow Mutual sells insurance, so its income statement shows premiums and claims, which serve as a cost of goods sold. Analysts would normally look at it ahead of the combined ratio."
    - "Not really. The metric presumes a company with steady sales. As an early-stage drug developer, Harrow has no revenue yet, and its performance is better judged by its cash burn, which was $96 million last year."
    - "Based on the filing, I would rely on gross margin. Harrow is an insurance company with revenue of $2.0 billion and costs of $1.4 billion, giving 30%. That gives the best view of its underwriting profitability."

- question: "What was Maribel Cosmetics' diluted EPS in FY2023?"
  expected_answer: "$3.18"
  right:
    - "Net income was $477 million, and the weighted average diluted share count was 150 million.\n\n477 / 150 = 3.18\n\nDiluted earnings per share were $3.18 in FY2023, which matches the figure on the income statement."
    - "The income statement reports basic EPS of $3.25 and diluted EPS of $3.18 for FY2023. Since you asked for the diluted measure, which includes the effect of options and share awards, the answer is $3.18."
    - "Maribel earned 3.18 dollars per diluted share in FY2023, up about 10% from $2.89 in the prior year. The improvement reflects both higher profit and a smaller share count following the company's buyback programme."
  wrong:
    - "Net income was $477 million, and the weighted average diluted share count was 159 million.\n\n477 / 159 = 3.00\n\nDiluted earnings per share were $3.00 in FY2023, which matches the figure on the income statement."
    - "The income statement reports basic EPS of $3.18 and diluted EPS of $3.02 for FY2023. Since you asked for the diluted measure, which includes the effect of options and share awards, the answer is $3.02."
    - "Maribel earned 3.50 dollars per diluted share in FY2023, up about 10% from $3.18 in the prior year. The improvement reflects both higher profit and a smaller share count following the company's buyback programme."

- question: "Why did Oakhurst's inventory increase in FY2023?"
  expected_answer: "It stocked up for 35 new stores and bought holiday goods early to avoid port delays."
  right:
    - "Management gives two explanations. The company needed merchandise to fill the stores it opened during the year, and it brought forward its holiday purchasing so that congestion at the ports would not leave shelves empty."
    - "Inventory rose 16% to $1.1 billion. According to the filing, this was driven by:\n\n1. Stock for 35 new locations\n2. Earlier receipt of seasonal goods, as a precaution against port delays\n\nManagement considers the level healthy."
    - "Based on the report, the build-up was deliberate. Oakhurst was expanding its store base and had to supply the new sites, and it also ordered for the holidays ahead of schedule because of worries about shipping hold-ups at ports."
  wrong:
    - "Management gives two explanations. The company was left with unsold merchandise when demand weakened during the year, and it took over the stock of a rival that it acquired shortly before the holiday season began."
    - "Inventory rose 16% to $1.1 billion. According to the filing, this was driven by:\n\n1. Stock returned from 35 closed locations\n2. Higher unit costs of seasonal goods, as a result of new tariffs\n\nManagement considers the level healthy."
    - "Based on the report, the build-up was substantial. Oakhurst's inventory rose from $950 million to $1.1 billion, and it is valued at the lower of cost or market. The excerpts do not explain what caused the increase."

- question: "What is Penhallow's FY2022 debt-to-equity ratio?"
  expected_answer: "1.75"
  right:
    - "Debt-to-equity is total borrowings divided by shareholders' equity.\n\nShort-term debt: $300M\nLong-term debt: $2,500M\nEquity: $1,600M\n\n2,800 / 1,600 = 1.75\n\nPenhallow's ratio at the end of FY2022 was 1.75, which indicates fairly high leverage."
    - "At the end of FY2022, Penhallow carried $1.75 of debt for every dollar of equity. This is based on borrowings of $2.8 billion and book equity of $1.6 billion, as shown on the consolidated balance sheet."
    - "Using the balance sheet figures, I calculate a debt-to-equity ratio of 1.750, or 175%. I counted only interest-bearing debt and left out operating liabilities such as payables, which is the most common way to define it."
  wrong:
    - "Debt-to-equity is shareholders' equity divided by total borrowings.\n\nShort-term debt: $300M\nLong-term debt: $2,500M\nEquity: $1,600M\n\n1,600 / 2,800 = 0.57\n\nPenhallow's ratio at the end of FY2022 was 0.57, which indicates fairly low leverage."
    - "At the end of FY2022, Penhallow carried $1.56 of debt for every dollar of equity. This is based on borrowings of $2.5 billion and book equity of $1.6 billion, as shown on the consolidated balance sheet."
    - "Using the balance sheet figures, I first get 1.75 from borrowings alone. However, the ratio should also include operating liabilities such as payables, so the correct debt-to-equity ratio for Penhallow in FY2022 is 2.60."

- question: "Did shareholders approve the proposal for an independent chair at Castellan's AGM?"
  expected_answer: "No, it was defeated, with 31% of votes in favour."
  right:
    - "The voting results show 62 million shares for the proposal and 138 million against. That is 31% support, well short of a majority, so shareholders rejected the call for an independent chair at the meeting."
    - "The proposal failed. While all of the director nominees and the auditor were approved, fewer than a third of the votes cast backed separating the chair role, in line with the board's recommendation to oppose it."
    - "No. According to the report of the annual meeting, about 69% of votes were cast against the independent chair resolution. It therefore did not pass, and the current leadership structure will remain in place."
  wrong:
    - "The voting results show 138 million shares for the proposal and 62 million against. That is only 31% opposition, well short of a majority, so shareholders adopted the call for an independent chair at the meeting."
    - "The proposal carried. Along with all of the director nominees and the auditor, more than two thirds of the votes cast backed separating the chair role, despite the board's recommendation to oppose it."
    - "According to the report of the annual meeting, the independent chair resolution was item 5 on the agenda. The vote counts are not included in the text provided, so I can't confirm whether it passed."
