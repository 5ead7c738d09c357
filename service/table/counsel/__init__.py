"""From a round to advice: what the solver is asked, and when advice is withheld."""
