package schedule

var constant = Kind{
	Name:       "constant",
	Definition: "Alert when the score reaches threshold.",
	params:     []Param{{Name: "threshold"}},
	threshold:  level("threshold"),
}
