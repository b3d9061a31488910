package synth

import "strings"

// A topic is something that people post about.
type topic struct{ things, doings, places []string }

func (t topic) fillers(slot string) []string {
	switch slot {
	case "thing":
		return t.things
	case "doing":
		return t.doings
	case "place":
		return t.places
	}
	return common[slot]
}

func list(items string) []string { return strings.Split(items, ", ") }

var topics = []topic{
	{list("sourdough starter, cast iron pan, lentil soup, pasta maker, plum jam, spice rack"),
		list("baking, cooking for friends, trying new recipes, making dumplings"), list("the market, the bakery, the kitchen shop")},
	{list("rear brake, gravel bike, saddle, chain, front light, repair stand"),
		list("cycling, riding to work, climbing hills, fixing punctures"), list("the canal path, the bike shop, the velodrome")},
	{list("tomato bed, compost heap, pear tree, greenhouse, herb box, water butt"),
		list("gardening, sowing beans, pruning, weeding"), list("the allotment, the nursery, the seed swap")},
	{list("bass guitar, amplifier, chord chart, drum kit, keyboard, demo tape"),
		list("practising scales, writing songs, playing live, recording"), list("the rehearsal room, the record shop, the open stage")},
	{list("graphics card, controller, save file, strategy game, headset, level editor"),
		list("gaming, building maps, playing online, collecting old consoles"), list("the arcade, the games night, the tournament")},
	{list("detective novel, reading lamp, poetry collection, bookshelf, atlas, audiobook"),
		list("reading, writing reviews, hunting for first editions, learning poems"), list("the library, the book club, the flea market")},
	{list("dog bed, lead, cat flap, aquarium, rabbit hutch, bird feeder"),
		list("walking the dog, training the puppy, fostering kittens, watching birds"), list("the park, the shelter, the clinic")},
	{list("tent, trail map, rucksack, camping stove, rain jacket, compass"),
		list("hiking, camping, swimming in lakes, planning routes"), list("the ridge, the coast, the campsite")},
	{list("laptop, backup script, home server, router, spreadsheet, soldering iron"),
		list("programming, repairing radios, chasing bugs, building circuits"), list("the workshop, the office, the repair café")},
	{list("season ticket, training plan, racket, team shirt, league table, gym bag"),
		list("running, playing football, coaching juniors, lifting weights"), list("the stadium, the track, the sports hall")},
	{list("sketchbook, film camera, easel, sewing machine, zoom lens, pottery wheel"),
		list("drawing, taking photos, knitting, painting landscapes"), list("the gallery, the studio, the evening class")},
	{list("kitchen tap, garden fence, cordless drill, boiler, wardrobe, front door"),
		list("decorating, laying tiles, restoring furniture, putting up shelves"), list("the hardware store, the timber yard, the recycling centre")},
}

var common = map[string][]string{
	"when":    list("today, yesterday, last night, this morning, on Sunday, last week, at the weekend, after work, on Friday"),
	"span":    list("days, weeks, months, ages, a while, a year"),
	"person":  list("sister, brother, neighbour, flatmate, colleague, cousin, father, mother, oldest friend"),
	"good":    list("great, decent, lovely, solid, surprisingly good, excellent, fine, brilliant"),
	"bad":     list("overpriced, flimsy, disappointing, awkward, a mess, unreliable"),
	"number":  list("two, three, four, five, six, ten"),
	"feeling": list("numb, empty, alone, hopeless, worthless, exhausted, tired, lost, invisible, heavy"),
	"lately":  list("lately, these days, most days, again, all the time, since the winter"),
	"chore":   list("answer messages, get out of bed, eat properly, leave the house, open the curtains, call anyone back"),
}

var titles = []string{
	"Advice on my {thing}?", "New to {doing}", "Back from {place}", "Is this {thing} worth it?",
	"A question about {doing}", "My {thing}, {number} months on", "Seen at {place} {when}",
}

var everyday = []string{
	"The new {thing} is {good}.",
	"We went to {place} {when} and it was {good}.",
	"Has anyone here tried {doing}?",
	"My {person} says the {thing} is {bad}.",
	"You can get a used {thing} for half the price.",
	"It took {number} tries to get the {thing} right.",
	"Thanks, that helps a lot.",
	"There was a long queue at {place} {when}.",
	"The trick with {doing} is to start small.",
	"That {thing} looks {good}, well done.",
	"Honestly, the cheaper {thing} was {bad}.",
	"Ask at {place}, they usually know.",
	"My {person} has been {doing} for {span}.",
	"Which {thing} would you pick for a beginner?",
	"Spent {number} hours {doing} {when}.",
	"Good point, but it depends on the {thing}.",
	"A few of us are meeting at {place} next week.",
	"Same here, mine lasted {number} years.",
	"Nothing beats {doing} on a sunny day.",
	"The photos from {place} came out {good}.",
}

var inward = []string{
	"I keep thinking about what I said {when}.",
	"I am not sure I am any good at {doing}.",
	"I stayed in {when} and did not do much.",
	"I was up late {when}.",
	"I should really call my {person}.",
	"I went to {place} by myself {when}.",
	"I feel like I need a change.",
	"Sorry, I am probably overthinking this.",
	"I have been meaning to sort out my {thing} for {span}.",
}

var low = []string{
	"I feel {feeling} {lately}.",
	"I have felt {feeling} for {span}.",
	"I used to love {doing}, and now I feel nothing.",
	"I can hardly {chore} {lately}.",
	"I could not sleep {when}, I just lay there feeling {feeling}.",
	"I told my {person} I was fine, but I am {feeling}.",
	"Even at {place} I felt {feeling}.",
	"I have not touched my {thing} in {span}, there seems no point.",
	"Everything takes so much effort {lately}.",
	"I cried {when} and could not say why.",
	"It takes all I have to {chore}.",
	"I cancelled on my {person} again, I could not face it.",
	"Nobody would notice if I stopped going to {place}.",
	"The days all blur together {lately}.",
}

// lookalikes use the words of low in another sense.
var lookalikes = []string{
	"My fingers were numb by the time we left {place}.",
	"The {thing} alone cost a week's pay.",
	"For once {place} was almost empty.",
	"I am hopeless at {doing}, but it is fun.",
	"Exhausted after {number} hours of {doing}, and very happy.",
	"The warranty on that {thing} is worthless.",
	"I could not sleep {when}, I was so excited about the {thing}.",
	"We got lost on the way to {place} and laughed until we cried.",
	"There is no point in buying a heavy {thing}.",
	"My {person} felt tired {when}, so we left early.",
}
