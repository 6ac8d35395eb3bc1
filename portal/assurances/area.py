from portal.area import Area


class Assurances(Area):
    pass
