import pytest

from chatproof.features.harvest.personal_data.stand_ins import StandIns

E, P, C = "<e-mail address>", "<phone number>", "<card number>"
B, S = "<IBAN>", "<password>"
REPLACED = {
    "Mail o'neil+x@sub.corp.co.uk.": f"Mail {E}.",
    "(josé@exämple.de), ann [at] corp [dot] com": f"({E}), {E}",
    "メールはtaro@corp.jpです": f"メールは{E}です",
    "https://x.example/?to=ann%40corp.com": f"https://x.example/?to={E}",
    "+44 (0)20 7946 0958 or +4915123456789": f"{P} or {P}",
    "(415) 555-2671, 415.555.2671, 1-800-555-0199 and 4155552671": f"{P}, {P}, {P} and {P}",
    "I'm on 07911 123456 (or 020 7946 0958)": f"I'm on {P} (or {P})",
    "06 12 34 56 78, 06.12.34.56.78, 030/12345678, 0044 20 7946 0958": f"{P}, {P}, {P}, {P}",
    "98765 43210": P,
    "Call me on 555-0123": f"Call me on {P}",
    "my number is 5551234567": f"my number is {P}",
    "Tel:612 345 678": f"Tel:{P}",
    "555-123-4567 24 hours a day": f"{P} 24 hours a day",
    "+1 415 555 2671 9am to 5pm": f"{P} 9am to 5pm",
    "415-555-2671 415-555-2672": f"{P} {P}",
    "415-555-2671/415-555-2672": f"{P}/{P}",
    "415\u2011555\u20112671 x12": f"{P} x12",
    "Order 88213, phone 415 555 2671": f"Order 88213, phone {P}",
    "card 4539 1488 0343 6467 12/27 123": f"card {C} 12/27 123",
    "4539-1488-0343-6467, 4539148803436467, 3782 822463 10005": f"{C}, {C}, {C}",
    "4539\n1488\n0343\n6467 or 4539, 1488, 0343, 6467": f"{C} or {C}",
    "ann @ corp.com, ann\\_lee@corp.com, bob&#64;corp.com, ann at gmail.com, ann@gmail,com": ", ".join([E] * 5),
    "(11) 98765-4321 or 612 34 56 78 or 138 0013 8000 or 067 123 45 67": " or ".join([P] * 4),
    "０９０－１２３４－５６７８, 电话13800138000, wa.me/447911123456": f"{P}, 电话{P}, wa.me/{P}",
    "The phone number on my account is 415-555-2671": f"The phone number on my account is {P}",
    "+4915112345678": P,
    "my card's account number is 5425233430109903": f"my card's account number is {C}",
    "order 4539148803436467, invoice no. 5425233430109903": f"order {C}, invoice no. {C}",
    "45 39 14 88 03 43 64 67 or 4 5 3 9 1 4 8 8 0 3 4 3 6 4 6 7 or 453 914 880 343 6467": f"{C} or {C} or {C}",
    "4539  -  1488  -  0343  -  6467": C,
    "4539\t1488\u200b0343|6467 or **4539** **1488** 0343 6467": f"{C} or **{C}",
    "visa4539148803436467exp or ４５３９１４８８０３４３６４６７": f"visa{C}exp or {C}",
    "45391488034364671227 or 4539 1488 0343 64671227": f"{C}1227 or {C}1227",
    "Mir 2200 1234 5678 9019, Diners 3056 930902 5904 or 6205 5000 0000 0000 004": f"Mir {C}, Diners {C} or {C}",
    "my card is 4539 1488 0343 6468": f"my card is {C}",
    "DE89 3704 0044 0532 0130 00 is mine, or gb82west12345698765432.": f"{B} is mine, or {B}.",
    "IBANNL91ABNA0417164300BIC, NO93-8601-1117-947 2026": f"IBAN{B}BIC, {B} 2026",
    "FR 14 20041 01005\n0500013M026 06 or A T 6 1 1 9 0 4 3 0 0 2 3 4 5 7 3 2 0 1": f"{B} or {B}",
    "My password is hunter2, and it fails.": f"My password is {S}, and it fails.",
    "my password is sunshine and I can't log in": f"my password is {S} and I can't log in",
    "The password for my account is: correct horse battery staple. Why?": f"The password for my account is: {S}. Why?",
    'password "open sesame" fails': f'password "{S}" fails',
    "user ann, pw Tr0ub4dor&3 fails": f"user ann, pw {S} fails",
    "Passwort: Sonnenschein": f"Passwort: {S}",
    "Mein Kennwort lautet geheim, aber es geht nicht": f"Mein Kennwort lautet {S}, aber es geht nicht",
    "Mon mot de passe est Été2026!": f"Mon mot de passe est {S}",
    "mi contraseña es perro, пароль: qwerty, 密码是abc123。": f"mi contraseña es {S}, пароль: {S}, 密码是{S}。",
    "I set my password to sunshine, my pwd to p4ss.word": f"I set my password to {S}, my pwd to {S}",
    "hunter2 is my password, my PIN is 4821, CVV 123": f"{S} is my password, my PIN is {S}, CVV {S}",
    "The password that I chose is Otter!55 why rejected?": f"The password that I chose is {S} why rejected?",
    "my password, which is Zebra77x, fails": f"my password, which is {S}, fails",
    "my password, which is sunshine, fails": f"my password, which is {S}, fails",
    "I typed Winter2023 as password and it fails": f"I typed {S} as password and it fails",
    "I typed 12345678 as password": f"I typed {S} as password",
    "username bob pass Qwerty123 not working": f"username bob pass {S} not working",
    "my password is my dogs name Rex2015": f"my password is my dogs name {S}",
    'I tried "Blue$ky" and Sun2024! but no password works': f'I tried "{S}" and {S} but no password works',
    "My password isn't Kiwi2020 any more. Is order AB1234 ok?": f"My password isn't {S} any more. Is order AB1234 ok?",
    "My password's emily, the old password (hunter2) fails": f"My password's {S}, the old password ({S}) fails",
    "ann dot lee at corp dot co dot uk": E,
    "My SSN is 219-09-9999, passport no. C01X00T47": "My SSN is <identity number>, passport no. <identity number>",
}
KEPT = [
    "$1,200,000.50, €1 200 000, 1.200.000 EUR, 15000000 and 2500000.75",
    "on 2026-01-05, 05.01.2026, 01/05/2026 10:30, 2026-01-05 14:30:00 or 2019-2024",
    "Call us 09.00-17.30 or call on 05.01.2026",
    "order 4155552671, order number: 415-555-2671, #4155552671, ORD-4155552671, invoice no. 0123456789",
    "order 112-3456789-1234567",
    "4539 1488 0343 6468 fails the check",
    "tracking 1Z999AA10123456784, ISBN 978-3-16-148410-0",
    "192.168.100.200, version 10.0.19045.3803, ZIP 94103-1234",
    "sizes 36 38 40 42 44, between 10000-20000",
    "in 2019, 2020, 2021, 2022 or sizes 500 600 700",
    "we are @ home, look at corp.com",
    "logo@2x.png, @support, 5@3.50",
    "from 30.01.2026 - 06.02.2026, or 200, 300, 400, 500, 600, 700",
    "How do I reset my password? My password is not working. The password is wrong, and my PIN is blocked.",
    "Your password is case-sensitive. A password is 8-20 characters long. My password was changed yesterday.",
    "My password is rejected every time. My password is giving me trouble.",
    "To reset your password: open Settings. Password reset link: https://corp.example/reset",
    "Mein Passwort ist abgelaufen. Passwort vergessen: was tun? Mon mot de passe est incorrect.",
    "Is the Wi-Fi password reset link valid for 24h or 30min, and do I need 2FA on my iPhone?",
    "Must a password have 8+ characters, a 12-character minimum and/or signs such as !@#$%?",
    "Can I keep my **password** in 1Password? I forgot my password! Where is order AB1234?",
    "Is the day pass valid on line RE200? Which pins work on the ESP32?",
    "Can I pin a chat? Is a password manager safe? I need a password to log in. Is the password on the box?",
]


def marked(text):
    return StandIns().replace(text, lambda found: f"<{found.kind}>")


@pytest.mark.parametrize("text", REPLACED)
def test_is_replaced(text):
    assert marked(text) == REPLACED[text]


@pytest.mark.parametrize("text", KEPT)
def test_is_kept(text):
    assert marked(text) == text


def test_an_iban_needs_its_checksum():
    assert B not in marked("GB82 WEST 1234 5698 7654 33")


def test_a_value_keeps_its_stand_in_within_a_conversation():
    stand_ins = StandIns()
    texts = ["From a@x.org to b@x.org, 07911 123456", "B@x.org, +44 7911 123456, 4539148803436467"]

    assert list(map(stand_ins.in_question, texts)) == [
        "From visitor@example.com to visitor2@example.com, (202) 555-0100",
        "visitor2@example.com, (202) 555-0100, 4111 1111 1111 1111",
    ]


def test_a_number_that_was_asked_for_is_a_phone_wherever_it_is_repeated():
    stand_ins = StandIns()

    assert stand_ins.in_question("61234567", "What is your phone number?") == "(202) 555-0100"
    assert stand_ins.in_reply("Noted: 6123 4567.") == "Noted: (202) 555-0100."
    assert stand_ins.in_question("71234567", "What is your order number?") == "71234567"
