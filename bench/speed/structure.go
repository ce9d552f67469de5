package main

import (
	"fmt"
	"math"
	"slices"
	"strconv"
)

var fiveNetworks = []string{"insurance", "alarm", "hailfinder", "hepar2", "win95pts"}

// learnArguments reads every column as categorical, as the peers do, though some have numbers for states.
func learnArguments(s sample, flags ...string) []string {
	return append([]string{"learn", s.path, "--kind", "categorical"}, flags...)
}

func bnlearnJobs(function string, samples []sample) (jobs []peerJob) {
	for _, s := range samples {
		jobs = append(jobs, peerJob{"peer.R", function, function + "-" + s.id + ".bif", []string{s.path}})
	}
	return jobs
}

func structuralEM(b *bench) func(*result) {
	samples := b.samples(scaled(b, fiveNetworks, []string{"asia", "sachs"}), scaled(b, 5000, 300), 0.2, 1)
	return againstStructuralEM(b, "Structural EM", "20% gaps", samples)
}

func moreStructuralEM(b *bench) func(*result) {
	rows := scaled(b, 5000, 300)
	samples := []sample{b.sample("child", rows, 0.5, wideSeed), b.unevenSample("child", rows, wideSeed),
		b.unevenSample("water", rows, wideSeed), b.sample("alarm", rows, 0.5, wideSeed)}
	return againstStructuralEM(b, "Structural EM, harder gaps", "50% gaps, or uneven ones: up to 75% in a third of the columns, and none in the rest", samples[:scaled(b, 4, 2)])
}

func againstStructuralEM(b *bench, title, gaps string, samples []sample) func(*result) {
	return func(r *result) {
		table := r.sheet(title, fmt.Sprintf("%d rows with %s. Each tool's cell holds loss / SHD / seconds. "+
			"The default runs of bnlearn went %d at a time.", samples[0].rows, gaps, b.together),
			"Network", "Credence", "bnlearn", "Speed-up", `bnlearn, impute="parents"`, "Speed-up")
		slow, fast := b.peersTogether(bnlearnJobs("sem", samples)), bnlearnJobs("sem_parents", samples)
		var speeds, losses []float64
		var ourSHD, peerSHD float64
		for i, s := range samples {
			ours, parents := b.ours("sem-"+s.id+".json", learnArguments(s)...), b.peerRepeated(b.runs, fast[i])
			g, peer := r.grade(s, ours), r.grade(s, slow[i])
			cell := func(g grade, t timing) string {
				return figure("%.3f", g.loss) + " / " + figure("%.0f", g.shd) + " / " + t.String()
			}
			speed, overDefault := speedUp(ours, slow[i])
			_, overParents := speedUp(ours, parents)
			table.add(s.name, cell(g, ours), cell(peer, slow[i]), overDefault, cell(r.grade(s, parents), parents), overParents)
			speeds, losses = append(speeds, speed), append(losses, g.loss/peer.loss)
			ourSHD, peerSHD = ourSHD+g.shd, peerSHD+peer.shd
		}
		r.atLeast(title+", time", "50× bnlearn on every network", span(speeds), slices.Min(speeds), 50)
		r.atMost(title+", loss", "under 0.5 of bnlearn's on every network", figure("at most %.2f", slices.Max(losses)), slices.Max(losses), 0.5)
		r.shdTarget(title+", SHD", "bnlearn", ourSHD, peerSHD)
	}
}

func span(ratios []float64) string {
	return times(slices.Min(ratios)) + " to " + times(slices.Max(ratios))
}

func (r *result) shdTarget(job, peerName string, ours, peer float64) {
	r.atMost(job, "at most 0.6 of "+peerName+"'s total", figure("%.2f", ours/peer)+" ("+figure("%.0f", ours)+" against "+figure("%.0f", peer)+")", ours/peer, 0.6)
}

// bicRounding is the difference that rounding alone may make between the scores of equivalent networks.
const bicRounding = 1e-3

func quality(b *bench) func(*result) {
	return againstTabu(b, "Complete rows", scaled(b, fiveNetworks, []string{"insurance"}), scaled(b, 10, 1))
}

func moreQuality(b *bench) func(*result) {
	names := scaled(b, []string{"sachs", "child", "water", "barley", "munin1", "andes"}, []string{"child", "water"})
	return againstTabu(b, "Complete rows, other networks", names, scaled(b, 3, 1))
}

func againstTabu(b *bench, title string, names []string, seeds int) func(*result) {
	samples := b.samples(names, scaled(b, 5000, 500), 0, uint64(seeds))
	return func(r *result) {
		table := r.sheet(title, fmt.Sprintf("The default search against bnlearn's `tabu`: the means of %d samples of %d rows from each network.", seeds, samples[0].rows),
			"Network", "BIC, Credence", "BIC, tabu", "Our least lead", "SHD, Credence", "SHD, tabu")
		tabu := b.peersTogether(bnlearnJobs("tabu", samples))
		var leads []float64
		var ourSHD, peerSHD float64
		for n, name := range names {
			var ours, peer grade
			for i := n * seeds; i < (n+1)*seeds; i++ {
				s := samples[i]
				g, theirs := r.grade(s, b.oursRepeated(1, s.id+".json", learnArguments(s)...)), r.grade(s, tabu[i])
				ours.bic, ours.shd, peer.bic, peer.shd = ours.bic+g.bic, ours.shd+g.shd, peer.bic+theirs.bic, peer.shd+theirs.shd
				leads = append(leads, g.bic-theirs.bic)
			}
			mean := func(format string, sum float64) string { return figure(format, sum/float64(seeds)) }
			table.add(name, mean("%.0f", ours.bic), mean("%.0f", peer.bic), figure("%.0f", slices.Min(leads[n*seeds:])+bicRounding),
				mean("%.1f", ours.shd), mean("%.1f", peer.shd))
			ourSHD, peerSHD = ourSHD+ours.shd, peerSHD+peer.shd
		}
		least := slices.Min(leads) + bicRounding
		r.atLeast(title+", BIC", "at least tabu's on every sample", figure("the least lead is %.1f", least), least, 0)
		r.shdTarget(title+", SHD", "tabu", ourSHD, peerSHD)
	}
}

func hillClimbing(b *bench) func(*result) {
	samples := []sample{
		b.sample("hepar2", scaled(b, 100_000, 500), 0, 1),
		b.sample(scaled(b, "andes", "alarm"), scaled(b, 20_000, 500), 0, 1),
		b.sample(scaled(b, "pigs", "child"), scaled(b, 10_000, 500), 0, 1),
	}
	return func(r *result) {
		table := r.sheet("Hill climbing", "`--search hc` against bnlearn's `hc`, both by BIC. Greedy searches part ways where they break a tie "+
			"differently, so the check allows a BIC up to 1% lower. The last row sets the default search against the same run of `hc`.",
			"Network", "Rows", "Credence, s", "bnlearn, s", "Speed-up", "BIC, Credence", "BIC, bnlearn", "Check")
		row := func(label string, s sample, ours, peer timing) (speed, lead float64) {
			g, theirs := r.grade(s, ours), r.grade(s, peer)
			speed, text := speedUp(ours, peer)
			table.add(label, strconv.Itoa(s.rows), ours.String(), peer.String(), text, figure("%.0f", g.bic), figure("%.0f", theirs.bic),
				r.check(label, noLower("BIC", g.bic, theirs.bic, 0.01*math.Abs(theirs.bic))))
			return speed, g.bic - theirs.bic
		}
		var speeds []float64
		var peer timing
		for i, job := range bnlearnJobs("hc", samples) {
			s := samples[i]
			ours := b.ours("hc-"+s.id+".json", learnArguments(s, "--search", "hc")...) // first, so that the peer finds the file cached
			peer = b.peerRepeated(b.runs, job)
			speed, _ := row(s.name, s, ours, peer)
			speeds = append(speeds, speed)
		}
		r.atLeast("Hill climbing", "25× bnlearn on every network", span(speeds), slices.Min(speeds), 25)
		s := samples[len(samples)-1]
		speed, lead := row(s.name+", default search", s, b.ours(s.id+".json", learnArguments(s)...), peer)
		r.atLeast("Default search on "+s.name, "faster than bnlearn's `hc`, with a better BIC",
			times(speed)+", BIC "+figure("%+.0f", lead), min(speed-1, lead-bicRounding), 0)
	}
}

// noLower checks that our figure is no worse than a peer's.
func noLower(what string, ours, peer, tolerance float64) error {
	if ours >= peer-tolerance {
		return nil
	}
	return fmt.Errorf("our %s is %s, and the peer's is %s", what, figure("%.8g", ours), figure("%.8g", peer))
}

// variants sets structural EM against the two textbook ways to learn a structure from rows with gaps.
func variants(b *bench) func(*result) {
	s := b.sample(scaled(b, "sachs", "asia"), scaled(b, 5000, 300), 0.2, 1)
	return func(r *result) {
		table := r.sheet("Three ways to learn with gaps", fmt.Sprintf("All are Credence's, on %d rows of %s with 20%% gaps. BIC is of the observed cells.", s.rows, s.name),
			"`--gaps`", "Seconds", "Times as long", "BIC", "Loss", "SHD")
		var runs []timing
		for _, gaps := range []string{"sem", "sem-single-arc", "em-per-candidate"} {
			t := b.ours(gaps+".json", learnArguments(s, "--gaps", gaps)...)
			runs = append(runs, t)
			g := r.grade(s, t)
			_, longer := speedUp(runs[0], t)
			table.add("`"+gaps+"`", t.String(), longer, figure("%.1f", t.number("bic")), figure("%.3f", g.loss), figure("%.0f", g.shd))
		}
		speed, text := speedUp(runs[0], runs[2])
		r.atLeast("Structural EM against the two-level search", "cheaper", text+", BIC "+figure("%+.1f", runs[0].number("bic")-runs[2].number("bic")), speed, 1)
	}
}

// otherMethods times the methods that have no target of their own.
func otherMethods(b *bench) func(*result) {
	rows := scaled(b, 5000, 300)
	small, large := b.sample(scaled(b, "alarm", "asia"), rows, 0, wideSeed), b.sample(scaled(b, "andes", "asia"), rows, 0, wideSeed)
	methods := []struct {
		label, function string
		on              sample
		arguments       []string
	}{
		{"PC; `pc.stable`", "pc", small, learnArguments(small, "--search", "pc")},
		{"Tabu; `tabu`", "tabu", large, learnArguments(large, "--search", "tabu")},
		{"Bootstrap; `boot.strength` with `hc`", "bootstrap", small, []string{"bootstrap", small.path}},
	}
	return func(r *result) {
		table := r.sheet("Other methods", fmt.Sprintf("On %d complete rows. Both tools test at the level 0.01, and draw 100 resamples.", rows),
			"Ours; bnlearn's", "Network", "Credence, s", "bnlearn, s", "Speed-up", "SHD, Credence", "SHD, bnlearn")
		for _, m := range methods {
			ours := b.ours(m.function+".json", m.arguments...)
			peer := b.peerRepeated(b.runs, bnlearnJobs(m.function, []sample{m.on})[0])
			_, speed := speedUp(ours, peer)
			table.add(m.label, m.on.name, ours.String(), peer.String(), speed, figure("%.0f", r.grade(m.on, ours).shd), figure("%.0f", r.grade(m.on, peer).shd))
		}
	}
}
