import pytest

from parasift import Judge
from parasift.features.alignment import align
from parasift.judge.findings import CERTAIN
from parasift.judge.rules.foreign_quantities import NumberedText, check_foreign_numbers
from parasift.judge.rules.quantities import check_numbers
from parasift.judge.rules.symbols import check_symbols
from parasift.judge.rules.worked_out import find_worked_out
from parasift.text.cleaning import clean
from parasift.text.glossary import Glossary
from parasift.text.quantities.search import Values
from parasift.text.reading import read


def reading(text):
    text = clean(text).text
    return read(text, Glossary())


def outcome(findings):
    weights = [each.weight for each in findings]
    return "conflict" if CERTAIN in weights else "doubt" if weights else "none"


def numbers(source, candidate, both_ways=True):
    one, other = reading(source), reading(candidate)
    findings = []
    for premise, claims in [(one, other), (other, one)][: 1 + both_ways]:
        values = Values(premise.whole.quantities), Values(claims.whole.quantities)
        supports = align(premise, claims, parallel=both_ways)
        for support, worked in find_worked_out(supports, values[0], both_ways=both_ways).items():
            findings += check_numbers(support, *values, both_ways=both_ways, explained=worked)
    return outcome(findings)


CONFLICTS = [
    ("She won 20 grand slam titles.", "She won 20,000 titles."),
    ("Call 020 7946 0018 to book.", "To book, call +44 20 7946 0081."),
    ("The dose is 0,250 mg a day.", "The daily dose is 250 mg."),
    ("Take 0,5 mg twice a day.", "Twice a day, you should take 5 mg."),
    ("The sample had 10⁶ cells.", "There were 106 cells in the sample."),
    ("The plant produces 5 MW of power.", "Power output at the plant is 5 mW."),
    ("The hearing is on 03/05/2020.", "They will hold the hearing on 05/03/2020."),
    ("The flat costs US$500 a month.", "Monthly rent for the flat is A$500."),
    ("It was –5 degrees at night.", "At night the temperature was 5 degrees."),
    ("Take it every four to six hours.", "You should take it four to six times an hour."),
    ("Refunds take 5 business days.", "You get the refund in 5 calendar days."),
    ("Refunds take 5 business days.", "You get the refund in 5 days."),
    ("Water the plant once a day.", "The plant needs water twice a day."),
    ("Shipping costs $7 per order.", "For each order you pay $9 in shipping."),
    ("Interns work 7 hours a week.", "Each week, an intern works 9 hours."),
    ("Entry closes at 5 p.m. PST.", "Entries must be in by 5 p.m. Eastern Time."),
    ("Henry VII built the chapel.", "The chapel was built by Henry VIII."),
    ("Take one tablet BID with food.", "Take one tablet three times a day with a meal."),
    ("A space costs £45/wk.", "You pay £45 a month for a space."),
    ("She learnt it in her 40s.", "She learnt it in her fifties."),
    ("Call (202) 555-0143 to book.", "To book, call 202.555.0134."),
    ("Give 5 mg/kg of the drug.", "The drug is given at 5 mg/g."),
    ("You need Python 3.10 for it.", "It requires Python 3.1."),
    ("The airline flies the A380.", "The A350 is what the airline flies."),
    ("We have 3 cats and 5 dogs.", "We have five cats and three dogs at home."),
    ("The level must be <5 mg.", "The level has to be >5 mg."),
    ("She scored 3 out of 5 in it.", "In it she scored 3 out of 10."),
    ("It was built around 1990.", "They built it around 1995."),
    ("Give 0,5 mg and then 1,250 mg.", "First give 0.5 mg and then 1250 mg."),
    ("Her race time was 2:41:09.", "Her race time was 2 hours, 41 minutes and 19 seconds."),
    ("The dose is 1,200 mg.", "The dose comes to 1,000 mg."),
    ("Drivers must be at least 18.", "A driver has to be at most 18."),
]
AGREEMENTS = [
    ("It is open 24 hours a day on 020 7946 0958.", "Call 020 7946 0958 24 hours a day."),
    ("They drew 04 11 23 35 42.", "The numbers drawn were 4, 11, 23, 35 and 42."),
    ("In Q2, v1 is due.", "We expect in Q2 v1 to come."),
    ("Call 020 7946 0018 to book.", "To book, call +44 (0)20 7946 0018."),
    ("It starts at 00:04:12 in the video.", "In the video, it starts at 4:12."),
    ("She finished in 2:41:09.", "Her time was 2 hours, 41 minutes and 9 seconds."),
    ("He wanted five grand for it.", "His price for it was 5,000."),
    ("See pages 112–14 for more.", "There is more on pages 112 to 114."),
    ("He is 6'2\" tall.", "He stands six feet two inches tall."),
    ("He is 6'2\" tall.", "He stands six foot two."),
    ("Entry closes at 5 p.m. EDT.", "Entries must be in by 5 p.m. Eastern Time."),
    ("The deal will close in H2 2025.", "They will close the deal in the second half of 2025."),
    ("The Phase III trial ended.", "The phase 3 trial is over."),
    ("Take it t.i.d. with food.", "Take it three times a day with a meal."),
    ("Call 1-800-555-0143 for help.", "For help, call (800) 555-0143."),
    ("Service it at 1000 hours.", "It needs servicing after 1000 hours."),
    ("It was -2/-8 today.", "Today it was -2 and -8."),
    ("Buy a 10 foot 3 prong cord.", "Buy a 3 prong cord that is 10 feet long."),
    ("He scored in the first quarter.", "He scored in the opening quarter."),
    ("Give it q6h.", "Give it every six hours."),
    ("It was popular in the 1970s.", "People loved it in the nineteen-seventies."),
    ("We leave at 0600 hours.", "Departure is at 6 a.m."),
    ("Call (202) 555-0143 to book.", "To book, call 202.555.0143."),
    ("It is accurate to ±2 g.", "It is correct to plus or minus two grams."),
    ("The train takes 1h30.", "The journey lasts 90 minutes."),
    ("The train takes 1h 30m.", "The journey lasts 90 minutes."),
    ("The dose is 0,250 mg a day.", "The daily dose is 0.25 mg."),
    ("Inflation reached 12.4783% last year.", "Last year, inflation hit 12.48%."),
    ("The project cost $4,812,300.", "They spent $4.8 million on the project."),
    ("The parcel weighs 2 . 5 kg in all.", "Altogether, the package's weight is 2.5 kg."),
    ("The hearing is on 03/05/2020.", "They will hold the hearing on 03/05/2020."),
    ("Take the pill every 12 hours.", "You should take the pill twice a day."),
    ("The trip takes 2 to 3 hours.", "Allow 120 to 180 minutes for the trip."),
    ("Give 0,5 mg and then 1,250 mg.", "First give 0.5 mg and then 1.25 mg."),
    ("Give 0,5 mg and then 1,250 mg.", "First give 0.5 mg and then 1,250 mg."),
    ("1. Wash it.\n2. Dry it.\n3. Fold it.", "Wash it, dry it and fold it."),
    ("The grant rises from $5,000 to $7,000.", "The grant goes up by $2,000, to $7,000."),
    ("Delivery: 2026-04.", "It will be delivered in April 2026."),
    ("She takes 2 lessons at €12.", "She takes two €12 lessons."),
    ("The trip is 33% shorter.", "The trip is now a third shorter."),
]


@pytest.mark.parametrize("both_ways", [True, False])
@pytest.mark.parametrize(("source", "candidate"), CONFLICTS)
def test_another_value_for_the_same_thing_is_a_conflict(source, candidate, both_ways):
    assert numbers(source, candidate, both_ways) == "conflict"


@pytest.mark.parametrize("both_ways", [True, False])
@pytest.mark.parametrize(("source", "candidate"), AGREEMENTS)
def test_the_same_value_is_no_finding(source, candidate, both_ways):
    assert numbers(source, candidate, both_ways) == "none"


@pytest.mark.parametrize(
    ("source", "candidate", "expected"),
    [
        ('"Monday": "17:0-21:0"', "On Monday it opens from 5 pm to 9:00 PM.", "none"),
        ('"Monday": "17:0-21:0"', "On Monday it opens from 5 pm to 11:00 PM.", "conflict"),
        ('"stars": 4.0, "seats": 12', "It has 4 out of 5 stars.", "none"),
        ('"stars": 3.5, "seats": 12', "It has 3.5 stars out of 5.", "none"),
        ("It was founded in 1958.", "It was founded in the late 1950s.", "none"),
        ("It was founded in 1958.", "It was founded in the 20th century.", "none"),
        ("It was founded in 1958.", "It was founded in the 1930s.", "conflict"),
        ("90,282 people signed it.", "More than 90,000 people signed it.", "none"),
        ("90,282 people signed it.", "More than 95,000 people signed it.", "conflict"),
        ("Payouts will arrive in 2 days.", "Payouts will arrive 3 days faster.", "doubt"),
        ("He hit 548 home runs.", "He hit over 500 home runs.", "doubt"),
        ("The walk is 2 miles long.", "The walk is 3 km long.", "doubt"),
        ("Growth was -5% in May.", "Output fell 5% in May.", "doubt"),
        ("Refunds take 5 business days.", "Refunds take a week.", "none"),
        ("It cost $4.8 million.", "It cost $4,812,300.", "doubt"),
        ("Dogs are banned from May to September.", "Dogs are banned in July.", "doubt"),
        ("The net result was $(0.14) a share.", "It lost 14 cents a share.", "doubt"),
        ("In 2007 it opened in Rome, Oslo and Bern.", "It has three branches.", "none"),
        ("The firm was founded in 2007.", "The firm has 11 branches.", "doubt"),
        ("They made two notable records.", "This is one of their records.", "none"),
        ("Sales went from 80 to 100 units.", "Sales rose by 25%.", "none"),
        ("Sales went from 80 to 100 units.", "Sales rose by 35%.", "doubt"),
    ],
)
def test_a_summary_conflicts_only_where_it_gives_another_value(source, candidate, expected):
    assert numbers(source, candidate, both_ways=False) == expected


@pytest.mark.parametrize(
    ("source", "candidate", "expected"),
    [
        ("It is open when the wind is below 30 km/h.", "It shuts at 30 km/h or more.", "doubt"),
        ("Call at least two days ahead.", "Call no later than two days before.", "doubt"),
        ("Roughly 18% of them failed.", "Nearly one in five of them failed.", "doubt"),
        ("Miss more than three labs and you fail.", "You fail with four or more missed.", "none"),
        ("Give 5 mg, and later 10 mg.", "Give 5 mg, and later 15 mg.", "conflict"),
        ("It rose by $20, to $100.", "It rose by $80, to $100.", "conflict"),
        ("It must weigh more than 3 kg.", "It must weigh 4 kg or more.", "conflict"),
    ],
)
def test_a_paraphrase_may_turn_a_limit_or_a_sum_round(source, candidate, expected):
    assert numbers(source, candidate) == expected


def test_the_judge_follows_the_rule(judge):
    assert all("number" in each.reasons for each in judge.check_many(CONFLICTS))
    assert [each.reasons for each in judge.check_many(AGREEMENTS[:4])] == [[]] * 4


@pytest.mark.parametrize(
    ("source", "candidate"),
    [
        ("Give 5-10 mg at night.", "Give 510 mg at night."),
        ("It has 10⁶ cells.", "It has 106 cells."),
        ("Keep it at ≤5 mg.", "Keep it at ≥5 mg."),
        ("The new menu 👍", "The new menu 👎"),
    ],
)
def test_a_copy_of_the_letters_and_digits_may_still_say_otherwise(source, candidate):
    assert Judge.load("lexical", task="faithful").check(source, candidate).decision == "reject"


@pytest.mark.parametrize(
    ("source", "candidate", "expected"),
    [
        ("My view of the hotel: 👍", "What I think of the hotel: 👎🏽", "conflict"),
        ("Tests passing ✅", "The tests pass ❌", "conflict"),
        ("Tests passing ✅", "The tests pass ✔️", "none"),
        ("Tests passing ✅", "The tests pass.", "none"),
        ("The food: ⭐⭐⭐", "Our meal: ⭐️⭐️⭐️⭐️⭐️", "conflict"),
        ("Shares 📈 today", "Today the stock is 📉", "conflict"),
        ("✅ wifi\n❌ parking", "❌ wifi\n✅ parking", "conflict"),
        ("✅ wifi\n❌ parking", "Parking ❌, wifi ✅", "none"),
        ("| Export | ✅ | ❌ |", "| Export | ❌ | ✅ |", "conflict"),
        ("Parking ❌", "There is parking.", "doubt"),
        ("Parking ❌", "There is no parking.", "none"),
        ("Who knows 🤷‍♀️", "No idea 🤷‍♂️", "none"),
    ],
)
def test_symbols(source, candidate, expected):
    wholes = reading(source).whole, reading(candidate).whole
    assert outcome(check_symbols(*wholes, both_ways=True)) == expected


@pytest.mark.parametrize("dress", ["{} 🎉🎉🎉🎉🎉", "🎉 🎉 {}", "{}👍👍👍", "✨{} ❤️\n"])
def test_decorating_both_texts_alike_changes_nothing(judge, dress):
    pair = "Who wrote this novel?", "Who is the author of this book?"
    plain, dressed = judge.check(*pair), judge.check(*map(dress.format, pair))
    assert (dressed.meaning, dressed.reasons) == (plain.meaning, plain.reasons)


@pytest.mark.parametrize(
    ("languages", "source", "candidate", "expected"),
    [
        ("de de", "Es kostet 1.500 Euro.", "Der Preis liegt bei 1500 €.", "none"),
        ("de de", "Nimm 1,500 mg.", "Die Dosis ist 1500 mg.", "conflict"),
        ("de de", "Es dauert 2 Stunden.", "Man braucht 120 Minuten.", "none"),
        ("de de", "Wir öffnen um 17 Uhr.", "Ab 5 Uhr nachmittags ist offen.", "doubt"),
        ("de de", "Am 3. März 2020 war es.", "Es geschah am 3. Mai 2020.", "conflict"),
        ("es es", "Tengo 3 gatos.", "En casa hay 5 gatos.", "conflict"),
        ("es es", "Tengo 3 gatos.", "En casa hay tres gatos.", "none"),
        ("es es", "Tengo 3 gatos y cinco perros.", "Hay tres gatos y 5 perros.", "none"),
        ("es es", "Dura 3 horas y luego cinco horas.", "Son tres horas, más 5 horas.", "none"),
        ("es es", "Vinieron 987 personas.", "Hubo casi 1000 personas.", "doubt"),
        ("en es", "I have five cats.", "Tengo cinco gatos.", "none"),
        ("en es", "I have 5 cats.", "Tengo cinco gatos.", "none"),
        ("en es", "I have five cats.", "Tengo 7 gatos.", "conflict"),
        ("en de", "It has 1,500.25 kg.", "Es hat 1.500,25 kg.", "none"),
        ("en de", "Take 1,500 mg.", "Nimm 1,500 mg.", "doubt"),
        ("en de", "It cost $2.5 billion.", "Es kostete 2,5 Milliarden $.", "none"),
        ("en de", "It cost $2.5 billion.", "Es kostete 2,5 Billionen $.", "conflict"),
        ("en fr", "It was on March 1, 2020.", "C'était le 1er mars 2020.", "none"),
        ("en ru", "On 3 May 2020, 5 million came.", "3 мая 2020 года пришли 5 млн.", "none"),
        ("en zh", "35,000 came on 3 May 2020.", "2020年5月3日来了3.5万人。", "none"),
        ("en zh", "350,000 came.", "来了3.5万人。", "conflict"),
        ("en ja", "It has 120 million people.", "人口は1億2000万人です。", "none"),
        ("en ko", "It has 120 million people.", "인구는 1억 2000만 명이다.", "none"),
        ("en hi", "It has 250,000 people.", "वहाँ २ लाख ५० हज़ार लोग हैं।", "none"),
        ("en ar", "It rose 12.5% in 2020.", "ارتفع ١٢٫٥٪ في ٢٠٢٠", "none"),
        ("en sw", "It has 5 million people.", "Ina watu milioni 5.", "none"),
        ("zh zh", "我有三百五十本书。", "我的书有350本。", "none"),
        ("zh zh", "我有三只猫。", "我家里有五只猫。", "conflict"),
        ("zh zh", "增长了百分之五。", "上涨5%。", "none"),
        ("zh zh", "我们一起去。", "我们十分想去。", "none"),
        ("en ko", "It cost 80 million.", "8천만 원이 들었다.", "none"),
        ("en de", "The fee is £15.", "Die Gebühr beträgt 15 Pfund.", "none"),
        ("en fr", "It opens at 6 a.m.", "Il ouvre à 6 h.", "none"),
        ("en fr", "It opens at 6 p.m.", "Il ouvre à 7 h.", "conflict"),
        ("de de", "Ruf 030 23125 410 an.", "Wähle +49 30 23125410.", "none"),
        ("de de", "Ruf 030 23125 410 an.", "Wähle +49 30 23125401.", "conflict"),
        ("cs cs", "Zavíráme ve 20:00.", "Zavřeno je od 20 hodin.", "none"),
        ("cs cs", "Splatnost je 15. 7. 2025.", "Zaplaťte do 15. července 2025.", "none"),
        ("id id", "Ada 18.000 orang pukul 21.00.", "Pukul 21:00 ada 18 ribu orang.", "none"),
        ("de de", "Es beginnt um 14.30 Uhr.", "Es geht um 15:30 Uhr los.", "conflict"),
        ("de de", "Es beginnt um 14.30 h.", "Es geht um 14:30 Uhr los.", "none"),
        ("de de", "Zu ist vom 2.6.–15.6. wegen Bau.", "Vom 2. bis 15. Juni wird gebaut.", "none"),
        ("de de", "Zu ist vom 2.6. bis 15.6.", "Vom 3. bis 15. Juni ist zu.", "conflict"),
        ("en ko", "Sold from January to August.", "1~8월에 판매되었다.", "none"),
        ("ja ja", "令和6年4月1日から1万2,000円です。", "2024年4月1日より12,000円。", "none"),
        ("ja ja", "令和6年4月1日から。", "2023年4月1日より。", "conflict"),
        ("en ja", "It is free after 3 p.m.", "15時より後は無料です。", "none"),
        ("en ja", "It is free after 3 p.m.", "13時より後は無料です。", "conflict"),
        ("en th", "It opened in 2024.", "ในปี 2567 มีการเปิด", "none"),
        ("en th", "It opened in 2024.", "ในปี 2566 มีการเปิด", "conflict"),
        ("tr tr", "Kira 17.500 lira.", "Kira 17 bin 500 lira.", "none"),
        ("en es", "It earned $2.4 billion.", "Ganó 2.400 millones de dólares.", "none"),
        ("en es", "It earned $2.4 billion.", "Ganó 2,4 billones de dólares.", "conflict"),
        ("en de", "It costs $1,150.", "Es kostet 1.150 Euro.", "conflict"),
        ("es es", "Cuesta $12.50 y pesa 1,500 kg.", "Vale $12.50 y pesa 1500 kg.", "none"),
        ("es es", "La nota media fue 7.5.", "La nota media fue 7.05.", "conflict"),
        ("en th", "It opened on 5 March 2024.", "เปิดเมื่อวันที่ 5 มีนาคม 2567", "none"),
        ("zh zh", "会议上午9点开始。", "会议21点开始。", "doubt"),
        ("xx xx", "Foo 1234 bar.", "Bar 1243 foo.", "conflict"),
    ],
)
def test_other_languages(languages, source, candidate, expected):
    texts = map(NumberedText.read, (clean(source).text, clean(candidate).text), languages.split())
    assert outcome(check_foreign_numbers(*texts, both_ways=True)) == expected


def test_a_rewrite_must_keep_the_half_of_the_year():
    assert (
        numbers("It closes in H2 2025.", "It will close in the first half of 2025.") == "conflict"
    )
