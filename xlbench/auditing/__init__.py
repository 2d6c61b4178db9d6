"""`xlbench audit`: is a method's score real?"""
