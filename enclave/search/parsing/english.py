"""The words that carry a request rather than describe goods. They are written as `words.fold` leaves them."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


ARTICLES = _words("a an the some any")
POSSESSIVES = _words("my our his her their your")
PRONOUNS = _words("i id im ive ill we wed weve you youd youre he she they theyre it its itll thats there theres")
PREPOSITIONS = _words("with in from by on of for at to as into about around than like via per upon onto")
CONJUNCTIONS = _words("and or nor but so yet though although however because since while whereas if when then")
AUXILIARIES = _words(
    "am is are was were be been being do does did has have had having will would shall should could may might must"
)

GRAMMAR = (
    ARTICLES
    | POSSESSIVES
    | PRONOUNS
    | PREPOSITIONS
    | CONJUNCTIONS
    | AUXILIARIES
    | _words("that which who whose what whats where how this these those them us me him mine ours myself here")
    | _words("up out off too very also : - / +")
)

# These name goods too, where a title has them beside a word of the request: "can opener", "shelving unit".
SOMETIMES_GOODS = _words("can unit units stock name price time order list shop store budget search word pair pick")

FILLER = (
    GRAMMAR
    | SOMETIMES_GOODS
    | _words(
        # Asking
        """
        want wants wanted wanting wanna need needs needed needing require requires required requiring look looks
        looking find finding show showing get gets getting got gotta give giving buy buying purchase purchasing ordering
        reorder restock source sourcing procure searching seek seeking shopping hunt hunting browse browsing locate
        fetch grab bring send see recommend recommendation recommendations suggest suggestion suggestions help
        helping tell know think thinking wonder wondering hope hoping try trying love prefer prefers preferred
        preferably preference wish fancy after interested keen consider considering sell sells carry offer offers
        available let lets go goes going gonna come comes coming keep keeping stay staying make makes making made take
        use uses using include includes included including contain contains containing featuring involving supplied
        sold manufactured produced called named labelled labeled titled described mentioning mentions says saying
        """
        # Manners
        """
        please pls plz kindly thanks thank thx cheers hi hello hey hiya dear ok okay yes yeah yep sure sorry oh um uh
        hmm well right now today asap urgently urgent soon quickly again anyway otherwise appreciate appreciated
        """
        # Hedges
        """
        just only really quite rather pretty fairly maybe perhaps possibly probably ideally hopefully definitely
        absolutely actually basically honestly simply strictly specifically especially particularly exactly even ever
        still instead either both whatever whichever whatsoever possible else other another more most much many few
        several couple lot lots bit all every each apiece such same given provided
        """
        # Words that stand in for the goods, or praise them
        """
        something anything everything thing things stuff item items product products one ones option options choice
        choices kind kinds sort sorts type types version variety result results title brand brands branded supplier
        suppliers vendor maker manufacturer good nice decent great best new suitable proper perfect ideal colored
        coloured sized catalogue catalog
        """
        # Money talk that is left once its amount has been read
        """
        prices priced pricing cost costs costing spend spending pay paying afford money total overall willing able
        under over below above within between less least approximately approx roughly
        """
    )
)

# A typo in one of these would turn a refusal into a requirement, or lose a budget.
CUES = _words(
    """
    without nothing except excluding exclude avoid avoiding dislike anything neither under below above between budget
    maximum minimum dollars cheapest cheaper expensive highest lowest rated rating preference matter doesnt looking
    """
)

NUMBERS = {
    **{
        word: value
        for value, word in enumerate(
            ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"],
            start=1,
        )
    },
    **{word: 10 * tens for tens, word in enumerate(["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"], 2)},
}
UNITS = _words(
    "inch cm mm m meter ft feet foot kg g gram lb lbs oz ounce ml l liter gallon gb tb w watt v volt hz mah year month"
)
