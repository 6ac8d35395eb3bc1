from enforcement.services import complaints, violations
from tests.enforcement import steps
from tests.reviews.support import refused
from tests.village import fresh


def test_a_complaints_photo_cannot_be_shared_through_a_later_step_either(village, violation):
    picture = steps.photo(village, "from-noras-porch.jpg")
    complaints.link(steps.complain(village, photos=[picture]), violation.case, **village.by(village.clerk))
    with refused("could identify who reported it"):
        violations.add_evidence(violation, note="Mud.", documents=[picture], **village.by(village.inspector))
    with refused("could identify who reported it"):
        steps.close(village, violation, photos=[picture])
    assert fresh(picture).audience == "staff"
