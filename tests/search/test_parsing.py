"""Each line of a table is a request, then `=>`, then the labels of what it means, in any order."""

import pytest

from enclave.search import parse, parse_rules
from enclave.search.criteria import has_role
from tests.search.goods import CATALOGUE, MARKETPLACE


def meaning(parsed):
    firm = (each for each in parsed.criteria if not has_role(each, "aside"))
    return sorted(criterion.label("USD").replace(".00", "").lower() for criterion in firm)


def table(text):
    rows = [line.strip().split(" =>") for line in text.strip().splitlines()]
    cases = [(request, sorted(filter(None, labels.strip().split(" | ")))) for request, labels in rows]
    return pytest.mark.parametrize(("words", "labels"), cases, ids=[request for request, _ in cases])


def lines(text):
    return pytest.mark.parametrize("words", [line.strip() for line in text.strip().splitlines()])


@lines("""
    belt under $50
    belt under 50
    under 50 belt
    belt <$50
    belt <= 50
    a $50 belt
    belt, 50€ max
    belt, max. 50 EUR
    belt, $50 tops
    belt, £50 or less
    belt for 50 bucks or under
    belt up to fifty dollars
    belt, at most US$50.00
    belt, 50,00 € at the most
    belt with a $50 budget
    belt, my budget is around 50
    belt, budget: 50
    belt, cap it at 50
    belt, 50 is my absolute limit
    belt, not over $50
    belt, nothing above 50
    belt, no more than $50
    belt, not a penny more than $50
    belt not exceeding $50
    belt, nothing pricier than $50
    belt, avoid anything over $50
    belt without going over $50
    I don't want a belt over $50
    no belts over $50
    I do not want to spend more than $50 on a belt
    a belt that doesn't cost more than $50
    belt, I'm not willing to pay over $50
    belt, I don't have more than $50
    belt, the price must not exceed $50
    belt, anything over $50 is too much
    belt, over $50 is out
    belt, $50 or more won't work
    belt, north of $50 and I'm not interested
    belt, if it costs more than $50, forget it
    belt, I don't mind paying up to $50
    belt under $60, actually under $50
    belt, above $50 I'm out
    belt, if it tops $50 I'll pass
    belt, we budgeted 50 for this
    belt, I've only got about $50
    belt, not unless it's under $50
    belt, I can't find anything under $50
    belt, we have $50 left in the kitty
""")
def test_a_budget(words):
    assert [label.replace("belts", "belt") for label in meaning(parse(words, CATALOGUE))] == ["belt", "up to $50"]


@table("""
    belt over $20 => belt | at least $20
    belt, at least 20 dollars => belt | at least $20
    belt, nothing under $20 => belt | at least $20
    belt, no cheaper than $20 => belt | at least $20
    belt $20+ => belt | at least $20
    belts from $20 => belts | at least $20
    belt $20-$50 => belt | $20 to $50
    belt 20 to 50 dollars => belt | $20 to $50
    belt between 50 and 20 => belt | $20 to $50
    belt over $20 and under $50 => belt | $20 to $50
    belt, min $20 max $50 => belt | $20 to $50
    belt around $50 => belt | $40 to $60
    monitor under $1,200 => monitor | up to $1,200
    monitor under 1.2k => monitor | up to $1,200
    monitor max 1.200 € => monitor | up to $1,200
    monitor under a hundred and fifty bucks => monitor | up to $150
    mints under 50 cents => mints | up to $0.50
    cap under $20 => cap | up to $20
    ceiling fan under $95 => ceiling fan | up to $95
    belt under $50 and 4 stars => belt | up to $50 | rated at least 4
    belt rated 4.5 or higher => belt | rated at least 4.5
    belt, nothing below four stars => belt | rated at least 4
    belt delivered within a week => belt | arrives in up to 7 days
    belt, lead time under 10 days => belt | arrives in up to 10 days
    belt for my dad, in black, under $50 => belt | color: black | up to $50
    monitor, at least 25 inches => monitor | at least 25 inches
    belt under $50 no buckle => belt | up to $50 | no buckle
    I need a belt, I'd like to spend over $20 => belt | at least $20
    belt with no snap under $50 => belt | no snap | up to $50
    belt, nothing over $50 or with a snap => belt | up to $50 | no snap
""")
def test_other_limits(words, labels):
    assert meaning(parse(words, CATALOGUE)) == labels


@lines("""
    leather belt, nothing with a snap
    leather belt no snap
    no snap leather belt
    leather belt -snap
    leather belt w/o snap
    leather belt without a snap closure
    leather belt withot snpa
    non-snap leather belt
    snap-free leather belt
    snapless leather belt
    leather belt, anything but snaps
    leather belt, closure other than snap
    leather belt that doesn't come with a snap
    leather belt, the closure shouldn't be a snap
    leather belt, it must not have snaps
    leather belt, unless it has a snap
    I don't want a leather belt with a snap
    I want a leather belt but not a belt with snaps
    I can't stand snaps, I need a leather belt
    I hate snaps on a leather belt
    I'm not a big fan of snaps but I like leather belts
    leather belt, steer clear of snaps
    leather belt, leave the snap ones out
    leather belt, we no longer deal with snaps
    leather belt, snaps are a dealbreaker
    snaps are out, I want a leather belt
    leather belt snaps are out
    leather belt, snaps are too fiddly
    leather belt. Snaps? No thanks.
    leather belt, snap: no
    leather belt. If it has a snap, I don't want it
    snap leather belt, no snap
    leather belt, not if it has a snap
    leather belt, I wish it wasn't a snap
    leather belt, the last one was snap and I hated it
    leather belt. Snaps... no
    leather belt, things to avoid: snaps
    leather belt, what I don't want, snaps
    leather belt, snaps are too expensive
    leather belt, I'm not sure about snaps
    leather belt, other closures than snap
    I don't want snap belts, I want leather
""")
def test_a_refusal(words):
    labels = [label.replace("belts", "belt") for label in meaning(parse(words, CATALOGUE))]
    assert labels == ["belt", "material: leather", "no snap"]


@table("""
    belt, no red, brown or black => belt | no red | no brown | no black
    belt, no snap, red or canvas => belt | no snap | no red | no canvas
    belt, no snap, black or brown => belt | no snap | color: black or brown
    belt, exclude: snap, canvas => belt | no snap | no canvas
    belt without snap and hook => belt | no snap | no hook
    belt without a snap in black => belt | no snap | color: black
    belt with no snap and with a hook => belt | no snap | closure: hook
    neither black nor navy blue belt => belt | no black | no navy blue
    belt, leather rather than canvas => belt | material: leather | no canvas
    belt, snaps and hooks are out => belt | no snap | no hook
    belt, not Harlan and Finch => belt | no harlan & finch
    belt, not from Acme Trading, Inc. => belt | not from acme trading, inc.
    belt, nothing from Fairholt => belt | not from fairholt
    belt, we stopped buying from Fairholt => belt | not from fairholt
    belt, nothing with "Classic" in the name => belt | no classic
    belt, no dress belts => belt | no dress
    mug, no polka dots => mug | no polka dots
    mug, no flamingos => mug | no flamingos
    non-leather belt => belt | no leather
    belt, nothing but leather => belt | material: leather
    mug, not without a lid => mug | lid
    belt, I wouldn't say no to leather => belt | material: leather
    belt, no rush, not sure which => belt
    we don't have a monitor => monitor
    I can't decide on a leather belt => belt | material: leather
    belt, red is a no. 50 max => belt | no red | up to $50
    belt, I hate canvas, leather instead => belt | no canvas | material: leather
    belt, Acme Trading, Inc. is out => belt | not from acme trading, inc.
    belt, I don't care much for red => belt | no red
    belt, no red/brown => belt | no red | no brown
    belt, no red, and also brown => belt | no red | no brown
    belt, no red, and leather => belt | no red | material: leather
    belt, no red, black is a must => belt | no red | color: black
    belt, no red, colour black => belt | no red | color: black
    belt without canvas or any kind of snap => belt | no canvas | no snap
    belt excluding Dunmore in black => belt | no dunmore | color: black
    belt, I'd prefer leather over canvas => belt | material: leather | no canvas
    belt, nothing expensive or canvas => belt | cheapest first | no canvas
    spray, any brand but New Look => spray | any brand | no new look
    boots, not waterproof => boots | no waterproof
""")
def test_how_far_a_refusal_reaches(words, labels):
    assert meaning(parse(words, CATALOGUE)) == labels


@table("""
    no show socks => no show socks
    under armour socks under $20 => brand: under armour | socks | up to $20
    non-stick pan => non stick | pan
    sugar free mints => sugar free mints
    air max 270 => air max 270
    non-leather boots => non leather boots
    can opener => can | opener
    can you find a mug => mug
    bad dog card => bad | dog | card
    spray from New Look => spray | brand: new look
    earrings, nothing by Only => earrings | no only
    earrings, gold drop => earrings | gold | drop
    a spray, something to remove rust => spray
    no. 2 pencil => pencil
""")
def test_names_that_look_like_instructions(words, labels):
    assert meaning(parse(words, CATALOGUE)) == labels


@table("""
    cheapest belt => belt | cheapest first
    a belt, as cheap as possible => belt | cheapest first
    a belt, nothing too expensive => belt | cheapest first
    belts by price, low to high => belts | cheapest first
    belts sorted by price, high to low => belts | most expensive first
    least expensive belt => belt | cheapest first
    top-rated belt => belt | best rated first
    the best belt => belt | best rated first
    belt with the fastest delivery => belt | fastest delivery first
    not the cheapest belt => belt
    a belt, it shouldn't be too expensive => belt | cheapest first
    the best matches for belt => belt
    belt, any colour => belt | any color
    belt, the colour doesn't matter => belt | any color
    belt, colour and material don't matter => belt | any color | any material
    belt, I'm not fussy about the brand or closure => belt | any brand | any closure
    no preference on colour, leather belt => belt | material: leather | any color
    belt, no colour preference => belt | any color
    belt, it doesn't have to be leather => belt | any material
    belt, money is no object => belt | any price
    belt, no budget => belt | any price
    belt, no preference => belt
    belt, no questions => belt | no other preference
""")
def test_orderings_and_no_preference(words, labels):
    assert meaning(parse(words, CATALOGUE)) == labels


@table("""
    I'm looking for a leather belt, nothing with a snap, not over $50 => belt | material: leather | no snap | up to $50
    Hi! Could you please track down a black belt for my dad's birthday? Thanks => belt | color: black
    black or brown belt => belt | color: black or brown
    belt in red, brown or black => belt | color: red or brown or black
    belt from Fairholt => belt | supplier: fairholt wholesale
    I need 3 monitors with USB-C => monitors | ports: usb-c
    27in monitor => monitor | size: 27 inch
    socks size 10 => socks | size: 10
    ceramic coffee mug => material: ceramic | coffee | mug
    mug or cap => mug or cap
    blak lether blet undr 50 => color: black | material: leather | belt | up to $50
    the rod to this has been long, but I need a mug => mug
    tshirt => t | shirt
    note book => notebook
    CAFE CREME => cafe | creme
    ?!  =>
""")
def test_attributes_filler_and_typos(words, labels):
    assert meaning(parse(words, CATALOGUE)) == labels


def test_a_no_before_another_word_does_not_reverse_a_budget():
    parsed = parse("belt no fine under $17", CATALOGUE)
    assert meaning(parsed) == ["belt"]
    assert "17" in "".join(parsed.unread)


@lines("""
    Hello! Could you please help me find a leather belt? Thanks in advance
    We're running low on leather belts, no rush
    I'd like to buy a belt, preferably leather if you have it
    I haven't managed to find a leather belt
    I need 20 boxes of leather belts
    leather belts, quantity: 20
    20 leather belts please
""")
def test_filler_and_quantities_ask_for_nothing_and_are_not_unread(words):
    parsed = parse(words, CATALOGUE)
    assert [label.replace("belts", "belt") for label in meaning(parsed)] == ["belt", "material: leather"]
    assert parsed.unread == ()


@table("""
    snaps chafe => snaps chafe
    I've gone off snaps => gone off snaps
    cut the snaps => cut the snaps
    snaps aren't my style => snaps arent my style
    snaps look cheap => snaps look cheap
    snaps are so last year => snaps are so last year
    I have no liking for snaps => no liking for snaps
    I do not, under any circumstances, want a snap => dont under any circumstances want a snap
    I don't want anything that isn't black => dont want anything that isnt black
    like red => such as red
    more than $50 would be a stretch => than $50 would be a stretch
    over $50 and my wife will kill me => over $50 and my wife will kill
    anything under $20 is junk => under $20 is junk
    not the cheapest => not the cheapest
    it must arrive by Friday => arrive by friday
    in stock today => stock today
    shipping under $10 => shipping under $10
    minimum order under 10 => minimum order under 10
    MOQ under 10 => moq under 10
""")
def test_what_is_not_understood_is_returned_and_changes_nothing(words, labels):
    parsed = parse(f"a leather belt, {words}", CATALOGUE)
    assert [criterion.label(None) for criterion in parsed.criteria] == ["material: leather", "belt"]
    assert list(parsed.unread) == labels


@pytest.mark.parametrize(
    ("words", "label", "unread"),
    [
        ("belt, no red, brown", "no red", "brown"),
        ("belt, no leather except black", "no leather", "except black"),
        ("cheap and top rated belt", "cheapest first", "top rated"),
    ],
)
def test_a_doubtful_addition_to_a_refusal_or_an_ordering_is_unread(words, label, unread):
    parsed = parse(words, CATALOGUE)
    assert (meaning(parsed), parsed.unread) == (["belt", label], (unread,))


def test_the_end_of_a_very_long_request_is_unread():
    parsed = parse(f"belt {'please ' * 200} no snap", CATALOGUE)
    assert (meaning(parsed), parsed.unread) == (["belt"], ("no snap",))


@pytest.mark.parametrize("word", ["bell", "boats", "heard", "rest"])
def test_ordinary_english_is_no_typo(word):
    assert parse(f"I need a {word}", CATALOGUE).corrections == {}


@table("""
    boots, not Guess => boots | no guess
    boots from Hope => boots | brand: hope
    boots, hope that makes sense => boots
    boots, the colour needs to be black => boots | color: black
    a black boot => boot | color: black
    boots without a logo => boots | no logo
    3 strap boots => 3 | strap | boots
    3 boots => boots
    non-steel toe boots => boots | no steel toe
    no tie hiking boots => no tie | hiking | boots
""")
def test_a_marketplace_has_ordinary_words_for_names(words, labels):
    assert meaning(parse(words, MARKETPLACE)) == labels


@table("""
    under $1,200, we already have monitors, prioritise quality => up to $1,200 | no monitors | best rated first
    no leather belts => no leather | no belts
    non-leather => no leather
    no dress belts, nothing from Fairholt => no dress | no belts | not from fairholt
""")
def test_rules_ask_for_no_goods(words, labels):
    assert meaning(parse_rules(words, CATALOGUE)) == labels
