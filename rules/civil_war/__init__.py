"""The Russian Civil War: chance cards, an armoured train and a gunboat, over a base game of our own."""
