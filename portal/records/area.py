from portal.area import Area


class Records(Area):
    pass
