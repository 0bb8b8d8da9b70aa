package feed

const CutFeedBodies, MaxItemTags = cutFeedBodies, maxItemTags
