"""Everything behind the panel, the command line and `camerai.api`. All of it is internal."""
