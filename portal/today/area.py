from portal.area import Area


class Today(Area):
    pass
