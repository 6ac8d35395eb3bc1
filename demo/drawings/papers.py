"""The typed documents that come with a permit. They are undated, so that they suit any day in the demo."""

from demo.drawings.canvas import BLUE, Canvas, Pen
from demo.drawings.job import ENGINEER, FIRM, Job
from demo.drawings.paper import Paper

TERMS = [
    "1. The Owner will build the stormwater practices shown on the approved plan, and keep them working as designed.",
    "2. The Owner will have the practices inspected as the schedule below requires, and send the Village each report.",
    "3. The Village may enter the drainage easement to inspect. If the Owner does not make a repair after written "
    "notice, the Village may make it and charge the cost to the property.",
    "4. This agreement runs with the land and binds every later owner.",
]
UPKEEP = [
    ["Task", "How often"],
    ["Clear the outlet of debris", "Spring and fall"],
    ["Mow the berm and remove woody plants", "Twice a year"],
    ["Inspect the berm, pipes and riprap", "Yearly"],
    ["Measure sediment, and dredge if needed", "Every 5 years"],
]
# Item, unit, dollars a unit, and the least and most quantity.
PRICES = [
    ("Silt fence", "ft", 3, 600, 1800),
    ("Stone tracking pad", "each", 1800, 1, 2),
    ("Inlet protection", "each", 125, 4, 8),
    ("Pond excavation", "cu yd", 8, 900, 2400),
    ("Outlet structure", "each", 5200, 1, 1),
    ("Erosion mat", "sq yd", 2, 500, 1500),
    ("Seed and mulch", "acre", 1900, 2, 5),
]


def maintenance_agreement(job: Job) -> list[Canvas]:
    return [_agreement(job, signed=False)]


def recorded_agreement(job: Job) -> list[Canvas]:
    paper = _agreement(job, signed=True)
    with paper.turned(370, 668, 1.5):
        paper.box(0, 0, 170, 70, Pen(BLUE, 1.2))
        paper.text(85, 50, "RECORDED", 15, bold=True, color=BLUE, anchor=0.5)
        paper.text(85, 32, f"Document no. 000{job.number}", 10, color=BLUE, anchor=0.5)
        paper.text(85, 15, "Register of Deeds, Example County", 9, color=BLUE, anchor=0.5)
    return [paper]


def verification(job: Job) -> list[Canvas]:
    paper = Paper(job, "Verification of construction", letterhead=FIRM)
    paper.say("I inspected the stormwater practices during and after construction, and reviewed the as-built survey.")
    checks = ["Clay liner", "Berm and spillway", "Outlet structure", "Storage volume", "Vegetation"]
    paper.tabulate([318, 150], [["Item", "Finding"], *([check, "Conforms to the plan"] for check in checks)])
    paper.say("In my professional opinion, the practices were built as the approved plans show and work as designed.")
    paper.sign(ENGINEER, "project engineer")
    return [paper]


def estimated_dollars(job: Job) -> int:
    return sum(quantity * price for _, _, price, quantity in _costs(job))


def _costs(job: Job) -> list[tuple[str, str, int, int]]:
    dice = job.dice("costs")
    return [(item, unit, price, dice.randint(least, most)) for item, unit, price, least, most in PRICES]


def cost_estimate(job: Job) -> list[Canvas]:
    paper = Paper(job, "Estimate of erosion control and stormwater costs", letterhead=FIRM)
    rows, total = [["Item", "Quantity", "Unit price", "Amount"]], estimated_dollars(job)
    for item, unit, price, quantity in _costs(job):
        rows.append([item, f"{quantity:,} {unit}", f"${price:,.2f}", f"${quantity * price:,.2f}"])
    paper.tabulate([198, 90, 90, 90], [*rows, ["Total", "", "", f"${total:,.2f}"]])
    paper.say("Prices include labor, materials and upkeep during construction.")
    paper.sign(ENGINEER, "project engineer")
    return [paper]


def signed_form(job: Job) -> list[Canvas]:
    paper = Paper(job, "Landowner's signature and consent")
    paper.say(
        "I own the land described in this application, or may sign for its owner. What the application says is true "
        "to the best of my knowledge.",
        "I will follow the approved plans and the permit's conditions. Village staff may enter the site to inspect it.",
    )
    paper.sign(job.owner, "landowner")
    return [paper]


def letter_of_credit(job: Job) -> list[Canvas]:
    paper = Paper(job, "Irrevocable standby letter of credit", letterhead="Example Savings Bank")
    paper.fact("Number", f"SAMPLE-{job.number}")
    paper.fact("Beneficiary", "The Village")
    paper.say(
        "We establish this letter of credit in your favor, for the account of the owner, up to the amount of the "
        "financial assurance that you have set for this project.",
        "You may draw on it with a signed statement that the owner has not completed the work that the permit "
        "requires. Partial drawings are allowed.",
        "It renews each year unless we give you 60 days' written notice. This specimen has no value.",
    )
    paper.sign("Lee Placeholder", "vice president")
    return [paper]


def other(job: Job) -> list[Canvas]:
    paper = Paper(job, "Project narrative")
    paper.say(
        "The site slopes gently to the east and is now in grass and field. Its soils are silt loams.",
        "Silt fence and a stone entrance will go in before any digging. Topsoil will be piled away from ditches, "
        "fenced and seeded. The controls will be checked weekly and after rain.",
        f"The work should take about {job.dice('weeks').randint(6, 20)} weeks. Bare ground will be seeded and mulched "
        "within a week of final grading, and the fence will stay until the grass has taken hold.",
    )
    paper.sign(job.owner, "landowner")
    return [paper]


def _agreement(job: Job, *, signed: bool) -> Paper:
    paper = Paper(job, "Stormwater maintenance agreement", top=630)  # The top is kept clear for the recording stamp.
    paper.say("The Owner and the Village agree as follows.", *TERMS)
    paper.tabulate([338, 130], UPKEEP)
    paper.sign(job.owner, "owner", signed=signed)
    paper.sign("Chris Specimen", "notary public", signed=signed)
    return paper
