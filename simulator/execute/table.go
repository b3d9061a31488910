package execute

import (
	"cmp"
	"fmt"
	"io"

	"earlymark/harness/textfile"
	"earlymark/simulator/plan"
	"earlymark/simulator/render"
)

// WriteSurvey prints the statuses of some steps.
func WriteSurvey(w io.Writer, format render.Format, statuses []Status) error {
	table := render.NewTable("", "Run", "Step", "Stored", "Posts to score", "Time", "Why not")
	var steps []render.Object
	var missing []*plan.Step
	stored, posts := 0, 0
	for _, s := range statuses {
		state, toScore, time := "yes", 0, render.Text("")
		if s.Stored {
			stored++
		} else {
			state, toScore, s.Why = "no", s.Posts, cmp.Or(s.Why, "new")
			missing, posts = append(missing, s.Step), posts+s.Posts
		}
		if s.Time > 0 {
			time = render.Duration(s.Time.Seconds())
		}
		table.Add(render.Text(s.Run.Name), render.Text(s.Name), render.Text(state), render.Int(toScore), time, render.Text(s.Why))
		step := render.Members("run", s.Run.Name, "step", s.Name, "key", s.Key, "stored", s.Stored, "why", s.Why,
			"posts", toScore, "seconds", s.Time.Seconds())
		if s.Model != nil && s.Model.Makes != "" {
			step.Add("after", s.Model.Key)
		}
		steps = append(steps, step)
	}
	table.Title = fmt.Sprintf("%s, %d stored; %s to score", textfile.Count(len(statuses), "step"), stored, textfile.Count(posts, "post"))
	table.Keys, table.Notes = 2, []string{
		"A step that several runs share is listed under the first. Tuning and combining are quick, and are done each time.",
		"A time goes by the run's earlier work. Without any, the first minute of a replay gives one.",
	}
	if note := saving(missing...); note != "" {
		table.Notes = append(table.Notes, note)
	}
	return render.Write(w, format, render.Members("posts", posts, "steps", steps), table)
}
