package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// wideSeed is not one that the targets are measured on.
const wideSeed = 11

// A scaling is one job on a small input and on a large one.
type scaling struct {
	job, input, answer string
	sizes              [2]string
	arguments          [2][]string
}

// tenfold makes a job on some rows, and on ten times as many.
func (b *bench) tenfold(job, input, answer string, rows int, arguments func(rows int) []string) scaling {
	rows = scaled(b, rows, min(rows, 30))
	return scaling{job, input, answer, [2]string{strconv.Itoa(rows), strconv.Itoa(10 * rows)}, [2][]string{arguments(rows), arguments(10 * rows)}}
}

// onRows makes a job on rows drawn from a network. In the command, NET and DATA stand for the two files.
func (b *bench) onRows(command, name string, rows int, gaps float64, answer string) scaling {
	name = scaled(b, name, "alarm")
	return b.tenfold(shortened(command), withGaps(name, gaps), answer, rows, func(rows int) []string {
		s := b.sample(name, rows, gaps, wideSeed)
		return append(expanded(command, "NET", s.netPath, "DATA", s.path), "--kind", "categorical")
	})
}

// onSurvey makes a job on the answers to so many questions.
func (b *bench) onSurvey(command string, columns, rows int, gaps float64, answer string) scaling {
	columns = scaled(b, columns, 20)
	return b.tenfold(shortened(command), withGaps(fmt.Sprintf("survey, %d columns", columns), gaps), answer, rows, func(rows int) []string {
		return expanded(command, "DATA", b.survey(rows, columns, gaps))
	})
}

func withGaps(input string, gaps float64) string {
	if gaps == 0 {
		return input
	}
	return fmt.Sprintf("%s, %.0f%% gaps", input, 100*gaps)
}

// onNetworks makes a job on a small network and a large one. VAR stands for a network's last node.
func (b *bench) onNetworks(command, small, large string) scaling {
	s := scaling{job: shortened(command), input: small + "; " + large}
	for i, name := range []string{small, scaled(b, large, small)} {
		path, net := b.network(name)
		if net != nil {
			s.sizes[i] = strconv.Itoa(net.Len())
			s.arguments[i] = expanded(command, "NET", path, "VAR", net.Node(net.Len()-1).Name, "OUT", b.path("ours", name))
		}
	}
	return s
}

func expanded(command string, replacements ...string) []string {
	words, replacer := strings.Fields(command), strings.NewReplacer(replacements...)
	for i, word := range words {
		words[i] = replacer.Replace(word)
	}
	return words
}

func shortened(command string) string {
	return "`" + strings.NewReplacer(" NET", "", " DATA", "", " --target VAR", "", " OUT", " ").Replace(command) + "`"
}

func (b *bench) rowScalings() []scaling {
	const net, rows = "wide.json", "wide.csv"
	workbook := func(rows int) string { return b.path("ours", fmt.Sprint(rows, ".xlsx")) }
	return []scaling{
		b.onRows("learn DATA", "link", 500, 0, net),
		b.onRows("learn DATA", "diabetes", 500, 0, net),
		b.onRows("learn DATA", "munin", 200, 0.2, net),
		b.onRows("learn DATA", "mildew", 2000, 0.2, net),
		b.onRows("learn DATA", "alarm", 20_000, 0.2, net),
		b.onRows("learn DATA", "insurance", 5000, 0.5, net),
		b.onRows("learn DATA --hidden H:3", "insurance", 2000, 0, net),
		b.tenfold("`learn`", "alarm, 20% gaps, fractional weights", net, 5000, func(rows int) []string {
			return []string{"learn", b.weighted(b.sample("alarm", rows, 0.2, wideSeed))}
		}),
		b.onSurvey("learn DATA", 60, 2000, 0.5, net),
		b.onSurvey("learn DATA", 200, 10_000, 0, net),
		b.onSurvey("learn DATA", 1000, 60, 0, net),
		b.onRows("learn DATA --search pc", "pigs", 1000, 0, net),
		b.onSurvey("learn DATA --search pc", 100, 5000, 0, net),
		b.onRows("bootstrap DATA", "alarm", 2000, 0, net),
		b.onRows("validate DATA --target HR", "alarm", 5000, 0.1, ""),
		b.onRows("fit NET DATA --start random", "hepar2", 5000, 0.5, net),
		b.onRows("fit NET DATA --method gibbs", "alarm", 2000, 0.2, net),
		b.onRows("score NET DATA", "munin", 500, 0.2, ""),
		b.onRows("impute NET DATA", "pigs", 500, 0.5, rows),
		b.onRows("predict NET DATA --target HR", "alarm", 50_000, 0.5, rows),
		b.onRows("naive train DATA --target HR", "alarm", 50_000, 0.1, net),
		b.tenfold("`cluster`", "16 columns, 10% gaps", "", 5000, func(rows int) []string { return []string{"cluster", b.blobs(rows, 16, 0.1)} }),
		b.tenfold("`cluster`", "200 columns", "", 1000, func(rows int) []string { return []string{"cluster", b.blobs(rows, 200, 0)} }),
		b.tenfold("`cluster`", "1,000 columns", "", 60, func(rows int) []string { return []string{"cluster", b.blobs(rows, 1000, 0)} }),
		b.tenfold("`convert .xlsx`", "alarm", "", 20_000, func(rows int) []string {
			return []string{"convert", b.sample("alarm", rows, 0.2, wideSeed).path, workbook(rows)}
		}),
		b.tenfold("`inspect .xlsx`", "alarm", "", 20_000, func(rows int) []string { return []string{"inspect", workbook(rows)} }),
	}
}

func (b *bench) networkScalings() []scaling {
	var all []scaling
	for _, command := range []string{"query NET", "explain NET", "sensitivity NET --target VAR", "advise NET --target VAR",
		"convert NET OUT.svg", "convert NET OUT.pdf", "convert NET OUT.png"} {
		all = append(all, b.onNetworks(command, "win95pts", "munin"))
	}
	for _, extension := range []string{"bif", "xml", "net", "xdsl", "dne", "dsc", "uai", "json"} {
		all = append(all, b.onNetworks("convert NET OUT."+extension, "pathfinder", "diabetes"), b.onNetworks("inspect OUT."+extension, "pathfinder", "diabetes"))
	}
	return all
}

// wide times the features that have no peer's figure to meet, to show the slowest and how each grows.
func wide(b *bench) func(*result) {
	onRows, onNetworks := b.rowScalings(), b.networkScalings()
	return func(r *result) {
		measure := func(title, unit string, scalings []scaling) (growths []float64) {
			table := r.sheet(title, "Default settings but for those shown. Memory is the peak of the larger run.",
				"Job", "Input", unit, "Seconds", "Growth", "Memory, MB")
			for _, s := range scalings {
				small, large := b.ours(s.answer, s.arguments[0]...), b.ours(s.answer, s.arguments[1]...)
				r.check(s.job, small.err())
				r.check(s.job, large.err())
				growth, text := speedUp(small, large)
				table.add(s.job, s.input, s.sizes[0]+"; "+s.sizes[1], small.String()+"; "+large.String(), text, figure("%.0f", large.megabytes()))
				growths = append(growths, growth)
			}
			return growths
		}
		growths := measure("Other jobs, on ten times the rows", "Rows", onRows)
		measure("Other jobs, on small and large networks", "Nodes", onNetworks)
		r.atMost("Other jobs, time for ten times the rows", "linear: at most 11×", span(growths), slices.Max(growths), 11)
	}
}
