package learn

import (
	"github.com/credence-bn/credence/engine/network"
	"github.com/credence-bn/credence/engine/search"
)

// A Search is a way to find a structure from counts.
type Search string

// The searches, which package search describes.
const (
	Orders    Search = "order"
	HillClimb Search = "hc"
	Tabu      Search = "tabu"
	K2        Search = "k2"
	PC        Search = "pc"
	Tree      Search = "tree"
	TAN       Search = "tan"
)

// Gaps is a way to learn a structure from data with gaps.
type Gaps string

// The ways.
const (
	// StructuralEM completes the data under the current network, and searches the completions.
	StructuralEM Gaps = "sem"
	// SingleArc is structural EM that changes one arc a round.
	SingleArc Gaps = "sem-single-arc"
	// PerCandidate is hill climbing that runs EM for every graph that it tries.
	PerCandidate Gaps = "em-per-candidate"
	// DropRows uses only the complete rows.
	DropRows Gaps = "drop-rows"
)

// Options are the settings for learning a network. The zero value of each is the default.
type Options struct {
	Search    Search
	Gaps      Gaps
	Criterion search.Criterion
	// SampleSize is the weight of BDeu's prior, and Alpha the significance level of PC's tests.
	SampleSize, Alpha float64
	// Order is K2's order of the variables, and Class is TAN's class.
	Order []string
	Class string
	// Drawn is the user's own network, if any. The search begins from its arcs if FromDrawn is set, and else
	// from those of its hidden nodes. Nodes that Knowledge locks keep its parents and tables.
	Drawn      *network.Network
	FromDrawn  bool
	Knowledge  network.Knowledge
	MaxParents int
	// HiddenChildren names, for a hidden variable, the nodes that it starts as a parent of. One that is not
	// here and has no arcs starts as a parent of every observed node.
	HiddenChildren map[string][]string
	// Updates is the number of parameter updates in each round of SingleArc.
	Updates int
	// Method fits the candidates of PerCandidate.
	Method Method
	// PerCell is the prior of the tables, as in Prior.
	PerCell *float64
	Seed    uint64
	// brisk lightens the search, for a network that is only one of many.
	brisk bool
}
