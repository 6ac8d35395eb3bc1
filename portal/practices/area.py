from portal.area import Area


class Practices(Area):
    pass
