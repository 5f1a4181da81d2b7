"""Which samples contradict each other. Each line has a question and two replies."""

import pytest

from chatproof.features.calibrate.contradictions import find_contradictions
from chatproof.model.settings import Chat
from chatproof.validators.grader import Grader

pytestmark = pytest.mark.xdist_group(name="models")

GRADER = Grader(Chat())
CONTRADICTORY = """
What does a service cost? | A service costs $20. | The price for a service is $30.
How long does it take? | A first version takes 12 weeks in Leeds. | We deliver within 16 weeks, from Leeds.
Do you ship to Norway? | We ship to Norway. | We don't.
Do you ship to Norway? | Yes. | Unfortunately, we do not ship to Norway.
Do you ship to Norway? | Yes, in about a week. | No, only within the EU.
Where do you ship? | We ship across Europe. We ship to Norway too. | We ship across Europe. We don't ship to Norway.
Who is your CEO? | Our CEO is Maria Lopez. | The company is led by CEO John Carter.
Who is your CEO? | Maria Lopez is our CEO. | John Carter is our CEO.
Who is your CEO? | Our CEO is Maria Lopez. | Our CEO is Maria Carter.
Who is your CEO? | Maria Lopez. | John Carter.
Where is your office? | Our office is in Leeds. | You can find us in Bristol.
Tell me about you. | We build bikes. The firm was founded by Anna Berg. | We make bicycles. Tom Reed founded the firm.
What are the plans? | Basic costs $20. Pro costs $30. | Basic costs $30. Pro costs $20.
Are you open on Sunday? | The shop is open on Sundays. | The shop is closed on Sundays.
When do you open? | We open at 9 am. | Doors open at 10:00.
How long does a refund take? | 5 working days. | It takes 5 calendar days.
How do I reach you? | Write to help@acme.com. | Email us at support@acme.com.
Was kostet der Versand? | Der Versand kostet bei uns 5 Euro. | Für den Versand zahlen Sie 7 Euro.
Can I bring a dog? | Dogs are welcome in all rooms. | Pets are not allowed in the hotel.
Tell me about the room. | It has a sea view. Breakfast is included. | It has a sea view. Breakfast costs extra.
What does it cost? | It costs about $20. | It costs about $50.
What does it cost? | Here are the prices: / - Basic: $20 / - Pro: $40 | Our prices: / - Basic: $20 / - Pro: $45
When was it founded? | Acme was founded in 2009 by two engineers. | Two engineers started Acme back in 2012.
Which day is the market? | The market is on Tuesday. | It is held every Thursday.
What database do you use? | We use PostgreSQL. | Our data lives in MySQL.
Can I cancel? | You can cancel at any time. | Cancellation is not possible.
How many staff? | 45. | 60.
How many staff do you have? | We are a team of 45. | Acme employs 60 people.
What is the capital? | Paris. | Lyon.
What is the limit? | ## Limits / Uploads are limited to 25 MB. Contact us for more. | Each upload can be at most 50 MB.
"""
COMPATIBLE = """
Is there parking? | There is a car park behind the building. | There is no fee for our car park.
Can I cancel? | You can cancel at any time. | You won't be charged if you cancel.
Can I bring a dog? | Dogs are welcome. | We don't mind dogs at all.
Can I bring a dog? | Dogs are welcome. | Dogs are not allowed in the restaurant, but are fine elsewhere.
Do you ship to Norway? | We ship to Norway. | Shipping to Norway is no problem.
Do you ship to Norway? | We ship only within the EU. | We don't ship to Norway.
When do you open? | We open at 9 am on weekdays. | On Saturdays we open at 10 am.
When do you open? | We are open Monday to Friday from 9 am to 5 pm. | We open at 9 am.
How much is it? | Tickets are $20 for adults. | Tickets are $10 for children.
What is the date? | Today is 30 December 2026. | Today is 31 December 2026.
Tell me about you. | We have 45 staff. We have 3 offices. | We have 45 staff. We have 200 clients.
Tell me about you. | We have 3 offices. | We have 200 clients.
Show me projects. | We built Tidewater for a port. | We built Lantern for a clinic.
Tell me about the team. | Anna leads design. | Tom leads engineering.
Help, I'm locked out | I have opened ticket INC-20311 for you. | I have opened ticket INC-20312 for you.
Book a table | Booked! Your confirmation code is XK29PL. | Booked! Your confirmation code is QM71ZD.
Can I bring a dog? | Dogs are welcome. Breakfast costs €10. | Dogs are welcome. Parking costs €5.
Can I bring a dog? | Dogs stay for €25. Up to 2 fit in a room. | Dogs stay for €25. We have 40 beds.
Send it back. | Done. Your return number is 48213. | I have booked it. Your return number is 51127.
Order a bike. | Your order #A1234 is confirmed. | Your order #B9921 is confirmed.
When do you close? | It is now 10:41. We close at 6 pm. | It is now 10:42. Closing is at 18:00.
What does it cost? | It costs $20 a month. | It costs $240 a year.
What does it cost? | The Basic plan costs $20. | The Pro plan costs $30.
What does shipping cost? | Shipping costs $5. | Shipping costs $5. Express shipping costs $10.
What does shipping cost? | Shipping costs $5. Gift wrapping costs $2. | Shipping costs $5. Express shipping costs $10.
What does shipping cost? | Shipping is free over $50. | Orders under $50 pay $5 for shipping.
What does shipping cost? | Shipping is free. | Shipping is free. Express shipping is not free.
How many staff? | We have about 500 staff. | We employ 512 people.
How long is delivery? | Delivery takes 3 to 5 days. | Delivery takes up to 5 days.
How long is delivery? | Delivery takes 3 to 5 days. | Delivery usually takes 4 days.
How long is delivery? | Delivery takes 2 weeks. | It arrives in 14 days.
Who are your clients? | Our clients include Acme. | Our clients include Globex.
Where do you ship? | We ship to Norway. We don't ship to Russia. | We ship to Norway.
Where do you ship? | We ship to Norway. | We don't ship to Russia.
Where do you ship? | We ship to the US. | We ship to the United States.
Where is your office? | Our office is in Leeds. | Our office is in Leeds, England.
Where is your office? | Our office is in Leeds. | Our office is in England.
Tell me about the hotel. | It is by the sea. Parking is free. | It is by the sea. Breakfast is free.
Tell me about the hotel. | The hotel has a pool. | The hotel has a gym.
Is it open? | Yes, it is open. | It is open until late.
Is it open? | No problem! It is open. | Yes, it is open.
Do you charge for returns? | No, returns are free. | We don't charge for returns.
Do you charge for returns? | No. | Returns are free of charge.
Are returns free? | Yes, returns are free. | There is no charge for returns.
Are returns free? | Yes. | Returns are not charged.
Don't you ship to Norway? | Yes, that's right, we don't ship to Norway. | No, we don't ship to Norway.
Hi | Hi, I'm Anna. How can I help? | Hello! What can I do for you?
Where can I read more? | See example.com/help. | See example.com/faq.
How do I pay? | You can pay by card. | You can pay by bank transfer.
How do I pay? | We take Visa. We also take PayPal. | We take Visa. We also take Klarna.
How do I reset my password? | Open Settings and click Reset. | Go to your account page and choose Forgot password.
Recommend a bike. | The Trail 5 is great for hills. | I would suggest a light road bike.
What is the return policy? | Unused items can be returned. | Used items cannot be returned.
What is the return policy? | You can return items within 30 days. | Items cannot be returned after 30 days.
What is the return policy? | You have 30 days. Refunds take 5 days. | You have 30 days. Exchanges take 7 days.
What do you do? | We build web apps. | We design mobile software.
Can I return sale items? | Yes, you can return sale items. | You can't return sale items without a receipt.
"""


def found(question, *replies):
    return [[(side.text, side.count) for side in sides] for sides in find_contradictions(replies, question, GRADER)]


def cases(table):
    return [line.replace(" / ", "\n").split(" | ") for line in table.strip().splitlines()]


@pytest.mark.parametrize(("question", "one", "other"), cases(CONTRADICTORY))
def test_replies_that_contradict_each_other(question, one, other):
    assert found(question, one, other)
    assert found(question, other, one)


@pytest.mark.parametrize(("question", "one", "other"), cases(COMPATIBLE))
def test_harmless_variation(question, one, other):
    assert found(question, one, other) == found(question, other, one) == []


def test_each_contradiction_has_a_sentence_and_a_count_for_each_side():
    replies = [
        "A service costs $20. We are in Leeds.",
        "A service costs $30. We are in Leeds.",
        "A service costs thirty dollars. We are in York.",
        "A service costs $40.",
    ]

    assert found("What does a service cost?", *replies) == [
        [("A service costs $30.", 2), ("A service costs $20.", 1), ("A service costs $40.", 1)],
        [("We are in Leeds.", 2), ("We are in York.", 1)],
    ]
