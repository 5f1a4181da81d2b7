- source: |
    Passage 1: Lake Ossery is one of the largest freshwater lakes in Valdrenia, covering 412 square kilometres. It is fed by the Tarn River and drains into the Mell. Its greatest depth, 188 metres, was measured in 1931.

    Passage 2: The town of Hadrin, on the lake's eastern shore, was founded in 1642 by salt traders. A railway reached it in 1889. The smaller town of Pell lies on the western shore and is known for boatbuilding.

    Passage 3: Numbers of Ossery char have fallen by about a third since 1990. Researchers think warmer water may be responsible. Commercial fishing was banned in 2008, although angling is allowed with a permit.

    Passage 4: Valdrenian cuisine relies heavily on barley and smoked cheese.
  replies:
    - ["How big is Lake Ossery?", "At 412 square kilometres, it ranks among Valdrenia's biggest freshwater lakes."]
    - ["How big is Lake Ossery?", "At 412 square kilometres, it is ⟦the largest⟧ freshwater lake in Valdrenia."]
    - ["Which rivers connect to it?", "Water comes in from the Tarn and leaves by way of the Mell."]
    - ["Which rivers connect to it?", "The lake ⟦is fed by the Mell and empties into the Tarn⟧."]
    - ["When was Hadrin founded?", "Salt merchants established Hadrin in 1642, well over two centuries before the railway arrived in 1889."]
    - ["When was Hadrin founded?", "Salt merchants established Hadrin in ⟦1889⟧ on the eastern shore."]
    - ["Why are char declining?", "The passages give no definite cause, but scientists suspect rising water temperatures. The population is down roughly a third since 1990."]
    - ["Why are char declining?", "Researchers ⟦have proved that warmer water is⟧ responsible. The population is down roughly a third since 1990."]
    - ["Can I fish there?", "You can go angling if you hold a permit. Commercial fishing has been prohibited since 2008."]
    - ["Can I fish there?", "⟦All fishing⟧ on the lake was banned in 2008."]
    - ["What is Pell known for?", "Pell, on the west side of the lake, has a reputation for making boats."]
    - ["What is Pell known for?", "Pell is known for boatbuilding, ⟦a craft brought by northern settlers⟧."]
    - ["Which town is bigger?", "Hadrin is the larger of the two."]
    - ["Which town is bigger?", "⟦Pell is larger than Hadrin⟧, and it sits on the western shore."]
    - ["How deep is it?", "Based on the provided passages, the lake reaches 188 metres at its deepest point (Passage 1)."]
    - ["How deep is it?", "Based on the provided passages, the lake has ⟦an average⟧ depth of 188 metres (Passage 1)."]
    - ["How did it form?", "The passages do not explain how the lake was formed."]
    - ["How did it form?", "Lake Ossery ⟦was carved by glaciers during the last ice age⟧ and covers 412 square kilometres."]
    - ["Did the ban help?", "Commercial fishing was banned in 2008, and ⟦char numbers have since recovered⟧."]
    - ["Is Hadrin on the eastern shore?", "Yes."]
    - ["True or false: the Tarn feeds the lake.", "⟦False.⟧"]
    - ["What towns are on the lake?", "Two are mentioned: Hadrin in the east and Pell in the west."]
    - ["When did the railway come?", "The railway reached Hadrin in 1889, ⟦turning it into a popular resort⟧."]
    - ["What do Valdrenians eat?", "Barley and smoked cheese are mainstays of the country's cooking."]
- source: |
    [1] Edda Morvaine (1871-1948) was a Lestrian chemist. Born in Carrow to a family of printers, she studied under Tobias Renk at the University of Aln and received her doctorate in 1899.

    [2] In 1907 Morvaine and her assistant Jun Halloway developed a cheap process for purifying lamp oil. She never patented it. She was nominated three times for the Orlen Medal and won it once, in 1922.

    [3] Morvaine was among the first women to teach at Aln, where she lectured until retiring in 1936. Her memoir, Slow Flames, was published posthumously in 1951.

    [4] Tobias Renk (1840-1915) is best remembered for his textbook on dyes.
  replies:
    - ["Who was Morvaine?", "Edda Morvaine was a chemist from Lestria who lived from 1871 to 1948. Together with Jun Halloway, she devised an inexpensive way to purify lamp oil."]
    - ["Who was Morvaine?", "Edda Morvaine was a Lestrian chemist who ⟦single-handedly⟧ devised an inexpensive way to purify lamp oil in 1907."]
    - ["How did she know Renk?", "He was her teacher at the University of Aln."]
    - ["How did she know Renk?", "⟦Renk was her student⟧ at the University of Aln."]
    - ["Did she win awards?", "Yes. Out of three nominations for the Orlen Medal, she had one win, in 1922 [2]."]
    - ["Did she win awards?", "Yes, she ⟦won the Orlen Medal three times⟧ [2]."]
    - ["What did she do at Aln?", "She earned her doctorate there and was one of its earliest female teachers, lecturing until 1936."]
    - ["What did she do at Aln?", "She was ⟦the first woman⟧ to teach there and lectured until 1936."]
    - ["When did her memoir appear?", "Slow Flames came out in 1951, three years after she died."]
    - ["When did her memoir appear?", "Slow Flames came out in ⟦1936, the year she retired⟧."]
    - ["Did she patent the process?", "No, she never took out a patent on it."]
    - ["Did she patent the process?", "She never patented it, ⟦because she believed science should be free to all⟧."]
    - ["Where was she born?", "She was born in Carrow and came from a printing family."]
    - ["Where was she born?", "She was born in ⟦Aln⟧ to a family of printers."]
    - ["Who wrote the dye textbook?", "That was Tobias Renk, and it is the work he is chiefly known for."]
    - ["What did Morvaine write?", "She wrote a memoir, Slow Flames, ⟦and a textbook on dyes⟧."]
    - ["Was she married?", "None of the sources say whether she married."]
    - ["Who was Halloway?", "Jun Halloway was Morvaine's assistant ⟦and later her husband⟧."]
    - ["When was her doctorate?", "1899."]
    - ["When was her doctorate?", "⟦1907.⟧"]
    - ["Was the memoir published in her lifetime?", "⟦Yes, it was.⟧"]
    - ["Was the memoir published in her lifetime?", "No, it appeared only after her death."]
    - ["Did the process come before the medal?", "Yes, the process dates from 1907 and the medal from 1922."]
    - ["What was the impact?", "Her 1907 process purified lamp oil cheaply and ⟦greatly reduced house fires⟧."]
- source: |
    Document 1: The Siege of Karsholt began in March 1513, when Duke Aurel of Venn surrounded the city with an estimated 9,000 men. The defence was led by Countess Ysolde Brack, who had about 2,000.

    Document 2: The siege was lifted in October after fever spread through the duke's camp. According to legend, the townspeople threw their last loaves over the wall to feign plenty. Most of the lower town burned, but the cathedral survived.

    Document 3: Under the Treaty of Ulm Ford, signed in 1515, Venn paid Karsholt 40,000 crowns and kept the border village of Sarn.

    Document 4: Modern Karsholt has 86,000 inhabitants and hosts a puppet festival every second summer.
  replies:
    - ["Who attacked Karsholt?", "Duke Aurel of Venn encircled the city in March 1513 with an army thought to number 9,000."]
    - ["Who attacked Karsholt?", "Duke Aurel of Venn encircled the city in March 1513 with around ⟦2,000⟧ men."]
    - ["Why did it end?", "The besiegers gave up in October, after an outbreak of fever in their camp."]
    - ["Why did it end?", "The siege ended in October after fever spread through ⟦the city⟧."]
    - ["What's the bread story?", "Legend has it that residents tossed their remaining bread over the wall so it would seem they had food to spare."]
    - ["What's the bread story?", "⟦Records confirm⟧ that residents tossed their last bread over the wall to feign plenty."]
    - ["What was damaged?", "Fire consumed the greater part of the lower town, though the cathedral was left standing."]
    - ["What was damaged?", "⟦The entire⟧ lower town burned, though the cathedral survived."]
    - ["What were the treaty terms?", "Karsholt received 40,000 crowns from Venn, while Venn held on to Sarn, a village on the border."]
    - ["What were the treaty terms?", "⟦Karsholt paid Venn⟧ 40,000 crowns, and Venn kept Sarn."]
    - ["When was the treaty?", "It was signed in 1515, two years after the siege began."]
    - ["When was the treaty?", "The Treaty of Ulm Ford was signed in ⟦October 1513⟧."]
    - ["Were the defenders outnumbered?", "Yes, heavily: roughly 2,000 faced an estimated 9,000."]
    - ["Who led the defence?", "Countess Ysolde Brack, ⟦the duke's cousin⟧, commanded about 2,000 defenders."]
    - ["Who led the defence?", "The defenders were under the command of Countess Ysolde Brack."]
    - ["Tell me about Karsholt today", "It has 86,000 residents and holds a puppet festival ⟦every year⟧."]
    - ["Tell me about Karsholt today", "The city is home to 86,000 people and stages a puppet festival once every two years."]
    - ["What's the festival?", "It is a puppet festival held every second summer ⟦to commemorate the siege⟧."]
    - ["How many died?", "I can't answer that from these documents, which give no death toll."]
    - ["What happened to the duke?", "⟦He died of the fever⟧ that spread through his camp."]
    - ["Did the cathedral survive?", "Yes, it did."]
    - ["Did Venn give up Sarn?", "⟦Yes, it did.⟧"]
    - ["How long was the siege?", "It ran from March to October, about seven months."]
    - ["How long was the siege?", "It began in March 1513 and lasted ⟦two years⟧."]
- source: |
    The dusky reedhopper is a small songbird found mainly in the marshes of southern Ithara. Males have an orange throat, while females are plain brown. Adults weigh 14 to 18 grams.

    It feeds mostly on insects, adding seeds in winter. The female builds the nest and usually lays four eggs, which hatch after 13 days. Both parents feed the chicks. Some northern populations migrate to the coast in autumn.

    The species was described by Lio Fantane in 1856. It was listed as vulnerable in 2011 because of marsh drainage. A 2019 survey estimated 12,000 breeding pairs.

    The related pale reedhopper lives in dry grassland and is not threatened.
  replies:
    - ["Where does the dusky reedhopper live?", "Its main home is the marshland of southern Ithara."]
    - ["Where does the dusky reedhopper live?", "It is found ⟦only⟧ in the marshes of southern Ithara."]
    - ["How do the sexes differ?", "You can tell a male by its orange throat; the female is simply brown."]
    - ["How do the sexes differ?", "⟦Females have an orange throat, whereas males are plain brown.⟧"]
    - ["What does it eat?", "Insects make up the bulk of its diet, supplemented with seeds during the winter."]
    - ["What does it eat?", "It eats mostly insects, along with seeds ⟦and berries⟧ in winter."]
    - ["Does it migrate?", "Some do. Certain populations in the north head for the coast in the fall."]
    - ["Does it migrate?", "Yes, ⟦all dusky reedhoppers⟧ move to the coast in autumn."]
    - ["Describe its breeding", "A typical clutch has four eggs, laid in a nest made by the female. They hatch in 13 days, and mother and father share the feeding."]
    - ["Describe its breeding", "⟦Both parents build the nest⟧. There are usually four eggs, which hatch after 13 days."]
    - ["Is it threatened?", "Yes. The draining of marshes led to its being classed as vulnerable in 2011."]
    - ["Is it threatened?", "Yes, it was classed as ⟦critically endangered⟧ in 2011 because of marsh drainage."]
    - ["How many are there?", "A survey in 2019 put the figure at about 12,000 breeding pairs."]
    - ["How many are there?", "A survey in 2019 put the population at about 12,000 ⟦individual birds⟧."]
    - ["Who described it?", "Lio Fantane did, in 1856."]
    - ["Who described it?", "It was described in 1856 by ⟦the French naturalist⟧ Lio Fantane."]
    - ["Compare it with the pale reedhopper", "The dusky species is a marsh bird and is considered vulnerable. Its pale relative inhabits dry grassland and is not at risk."]
    - ["Is the pale reedhopper threatened?", "⟦Yes, it has been listed as vulnerable since 2011.⟧"]
    - ["How long does it live?", "Its lifespan isn't given in the text."]
    - ["Why the orange throat?", "Males have an orange throat, ⟦which they display to attract mates⟧."]
    - ["Weight?", "A grown bird weighs between 14 and 18 g."]
    - ["Why is it vulnerable?", "It was listed because of marsh drainage ⟦and pesticide use⟧."]
    - ["True or false: only the female feeds the chicks.", "False. Both parents do."]
    - ["When was it listed?", "It was listed as vulnerable in ⟦2019⟧."]
- source: |
    Passage 1: The Corvel Bridge is a suspension bridge linking Port Anse with the island of Dray. Designed by Mirela Tosk, it was begun in 1958 and opened in 1964, two years behind schedule. Its main span is 870 metres.

    Passage 2: At its opening it was the second-longest bridge in the country, after the Halm Viaduct. Tolls were abolished in 1997. A cycle lane was added in 2012. The bridge closes to lorries when winds exceed 80 km/h.

    Passage 3: Before the bridge, Dray was reached by a ferry run by the Osk family. The island's population rose from 3,100 in 1960 to 7,400 in 1980.

    Passage 4: A tunnel has been proposed, but no funding has been approved.
  replies:
    - ["When did the bridge open?", "It opened in 1964, six years after work started and two years later than planned."]
    - ["When did the bridge open?", "It opened in 1964, two years ⟦ahead of⟧ schedule."]
    - ["Who designed it?", "The design was the work of Mirela Tosk."]
    - ["Who designed it?", "Mirela Tosk designed it, ⟦as well as the Halm Viaduct⟧."]
    - ["Was it the longest?", "No. When it opened, the Halm Viaduct was longer, leaving it in second place nationally."]
    - ["Was it the longest?", "At its opening it was the second-longest bridge ⟦in the world⟧."]
    - ["Is there a toll?", "Not any more; tolls were scrapped in 1997."]
    - ["Is there a toll?", "Tolls were ⟦introduced⟧ in 1997."]
    - ["Can I cycle over?", "Yes, it has had a lane for bikes since 2012."]
    - ["Can I cycle over?", "Yes, a cycle lane was added in ⟦1997⟧."]
    - ["What happens in wind?", "Trucks are barred from crossing once the wind tops 80 km/h."]
    - ["What happens in wind?", "The bridge closes to ⟦all traffic⟧ once the wind tops 80 km/h."]
    - ["How did people cross before?", "They took a ferry, which the Osk family operated."]
    - ["How did people cross before?", "They took the Osk family's ferry, ⟦which went bankrupt soon after the bridge opened⟧."]
    - ["How did Dray's population change?", "It more than doubled between 1960 and 1980, going from 3,100 to 7,400."]
    - ["What's Dray's population?", "The island ⟦currently⟧ has 7,400 residents."]
    - ["Is there a tunnel?", "One has been suggested, but so far no money has been signed off."]
    - ["Is there a tunnel?", "A tunnel ⟦is under construction⟧."]
    - ["Why was it late?", "The passages say it was two years late but don't give a reason."]
    - ["Why was it late?", "It opened two years late ⟦owing to steel shortages⟧."]
    - ["What is the Corvel Bridge?", "It's a suspension bridge with an 870 m main span that connects Dray island to Port Anse."]
    - ["How long is it?", "Its ⟦total length⟧ is 870 metres."]
    - ["Is it a suspension bridge?", "Yes."]
    - ["Has the tunnel been funded?", "⟦Yes.⟧"]
- source: |
    [1] Paper Harbours is a 1987 film directed by Anouk Sererin and adapted from Caspar Wile's 1974 novel. It stars Dov Marchetti as a lighthouse keeper and Lena Okoro as his daughter.

    [2] The story is set in Norvay, but most scenes were shot on the Isle of Brenn. Made for $4 million, it earned only $1.5 million in cinemas. Early reviews were mixed. It later gained a following on video.

    [3] Okoro won Best Newcomer at the Silver Heron Awards; Marchetti was nominated for Best Actor but lost. Wile reportedly disliked the changed ending. A planned sequel was never made.

    [4] The Isle of Brenn has a colony of grey seals.
  replies:
    - ["What is Paper Harbours?", "It's Anouk Sererin's 1987 screen version of a novel by Caspar Wile."]
    - ["What is Paper Harbours?", "It's a 1987 film directed by ⟦Caspar Wile⟧ and starring Dov Marchetti."]
    - ["Which came first?", "The book did. It dates from 1974, thirteen years before the film."]
    - ["How are the book and film related?", "⟦The novel was based on the film.⟧"]
    - ["Where was it shot?", "Filming took place largely on the Isle of Brenn, even though the action is set in Norvay."]
    - ["Where was it shot?", "It was shot ⟦entirely⟧ on the Isle of Brenn."]
    - ["Was it a hit?", "Not in theatres, where it took $1.5 million against a $4 million budget. It found its audience afterwards on video."]
    - ["What did it earn?", "It took ⟦$4 million⟧ in cinemas and later gained a following on video."]
    - ["What did critics say?", "Reviewers were divided at first."]
    - ["What did critics say?", "Early reviews were ⟦glowing⟧."]
    - ["Any awards?", "Lena Okoro took home the Silver Heron for Best Newcomer. Dov Marchetti was up for Best Actor but didn't win."]
    - ["Any awards?", "Okoro won Best Newcomer and Marchetti ⟦won⟧ Best Actor at the Silver Heron Awards."]
    - ["What did the author think?", "He is said to have been unhappy with the altered ending."]
    - ["What did the author think?", "Wile reportedly disliked the new ending and ⟦asked for his name to be removed⟧."]
    - ["Is there a sequel?", "No. One was planned, but it never came to be."]
    - ["Is there a sequel?", "A sequel was planned but never made ⟦because Sererin refused to return⟧."]
    - ["Who's in it?", "Dov Marchetti plays a lighthouse keeper, with Lena Okoro in the role of his daughter."]
    - ["Who's in it?", "Dov Marchetti plays a lighthouse keeper, with Lena Okoro as his ⟦wife⟧."]
    - ["Who wrote the music?", "Unable to answer based on the given passages."]
    - ["Who's the director?", "Anouk Sererin directed it, ⟦in her feature debut⟧."]
    - ["Did Marchetti win Best Actor?", "No."]
    - ["Is it set on Brenn?", "⟦Yes, the story takes place on the Isle of Brenn.⟧"]
- source: |
    Source A: Tessel fever is a viral illness spread by sandflies. It does not pass directly between people. Symptoms typically begin 4 to 9 days after a bite and include headache, joint pain and, in some cases, a rash.

    Source B: Most patients recover within two weeks without treatment. People over 70 face a higher risk of complications. Antibiotics are ineffective.

    Source C: A 2016 study of 240 volunteers in Maruva found that bed nets were associated with 35% fewer infections. The authors cautioned that the sample was small. A vaccine is in early trials.

    Source D: The virus was first isolated in 1952 by Noor Adeyan, and is named after the Tessel Valley, where an outbreak occurred in 1949.
  replies:
    - ["How does it spread?", "People catch it from sandflies rather than directly from one another."]
    - ["How does it spread?", "It is spread by sandflies ⟦and by close contact with patients⟧."]
    - ["What are the symptoms?", "Expect a headache and aching joints, usually starting four to nine days after being bitten. Some people also get a rash."]
    - ["What are the symptoms?", "It causes headache and joint pain, and ⟦a rash always appears⟧."]
    - ["How long is recovery?", "The majority get better on their own inside a fortnight."]
    - ["How long is recovery?", "⟦All⟧ patients recover within two weeks without treatment."]
    - ["Do antibiotics work?", "No, they have no effect on it."]
    - ["How is it treated?", "Most people recover without treatment, though ⟦antibiotics help in severe cases⟧."]
    - ["Who's at risk?", "Complications are more likely in those older than 70."]
    - ["Who's at risk?", "People over 70 ⟦and pregnant women⟧ face a higher risk of complications."]
    - ["Do nets help?", "Possibly. One 2016 study linked them to 35% fewer infections, though its authors warned that the group studied was small."]
    - ["Do nets help?", "A ⟦large⟧ 2016 study in Maruva linked them to 35% fewer infections."]
    - ["Is there a vaccine?", "One is being tested, but trials are still at an early stage."]
    - ["Is there a vaccine?", "Yes, a vaccine ⟦has been approved⟧."]
    - ["Where's the name from?", "It takes its name from the Tessel Valley, the site of a 1949 outbreak."]
    - ["When was it isolated?", "Noor Adeyan first isolated the virus in ⟦1949⟧."]
    - ["Who isolated it?", "Noor Adeyan, in 1952 (Source D)."]
    - ["What is it?", "Tessel fever is a ⟦bacterial⟧ illness carried by sandflies."]
    - ["What's the death rate?", "The sources don't provide a fatality rate. They only note that most patients recover within two weeks."]
    - ["How do I avoid it?", "Bed nets were associated with fewer infections, and ⟦doctors also recommend insect repellent⟧."]
    - ["Is it a virus?", "Yes, it is."]
    - ["How big was the study?", "It involved ⟦2,400⟧ volunteers in Maruva."]
- source: |
    1. Halvik Motors was founded in 1921 by the sisters Runa and Tove Halvik. It made tractors at first and launched its first car, the Lark, in 1934.

    2. In 1968 Halvik bought its rival Dunmore Auto. The headquarters moved from Eskby to Tarnow in 1975, though the Eskby factory stayed open until 1992.

    3. The Petrel, sold from 1979 to 1990, was one of the firm's best-selling models, with nearly 600,000 built. Some historians credit it with saving the company.

    4. Eskby United, a football club, was sponsored by Halvik for a decade and won the national cup in 1983.

    5. Halvik stopped making cars in 2004 and now produces only buses.
  replies:
    - ["Who founded Halvik?", "Two sisters, Runa and Tove Halvik, started the business in 1921."]
    - ["Who founded Halvik?", "Runa Halvik and her ⟦daughter⟧ Tove started the business in 1921."]
    - ["What did it make first?", "Tractors came first. Cars followed in 1934 with the Lark."]
    - ["What was its first car?", "Its first car was the Lark, launched in ⟦1921⟧."]
    - ["What happened in 1968?", "Dunmore Auto, a competitor, was taken over by Halvik."]
    - ["What happened in 1968?", "⟦Halvik was bought by⟧ its rival Dunmore Auto."]
    - ["When did the HQ move?", "The head office left Eskby for Tarnow in 1975, but the plant in Eskby kept going until 1992."]
    - ["When did the Eskby factory close?", "It closed in ⟦1975⟧, when the headquarters moved to Tarnow."]
    - ["How many Petrels were built?", "Just under 600,000, making it one of Halvik's top sellers."]
    - ["How many Petrels were built?", "⟦More than⟧ 600,000 were built."]
    - ["Why does the Petrel matter?", "In the view of some historians, it rescued the firm."]
    - ["Why does the Petrel matter?", "⟦Historians all agree⟧ that it rescued the firm."]
    - ["Tell me about the Petrel", "Sold from 1979 to 1990, it was Halvik's ⟦best-selling model ever⟧."]
    - ["Does Halvik still make cars?", "No. Car production ended in 2004, and these days it builds nothing but buses."]
    - ["What does it make now?", "Since leaving the car business in 2004, it now makes buses ⟦and tractors⟧."]
    - ["Any link to football?", "Yes, it backed Eskby United as sponsor for ten years. The club lifted the national cup in 1983."]
    - ["Any link to football?", "Halvik ⟦owned⟧ Eskby United for a decade."]
    - ["Why did it stop making cars?", "The context says it stopped in 2004, without saying why."]
    - ["Why did it stop making cars?", "It stopped in 2004 ⟦in the face of foreign competition⟧."]
    - ["True or false: the Lark came before the Petrel.", "True."]
    - ["True or false: the HQ moved to Eskby in 1975.", "⟦True.⟧"]
    - ["Give a brief history", "Founded in 1921 as a tractor maker, Halvik moved into cars in 1934 and acquired Dunmore Auto in 1968. It gave up cars in 2004 and today makes buses."]
