// Package factor sums, maximises and samples products of dense tables.
//
// A Problem says which variables each table ranges over. A Planner turns it into a Plan: a junction tree
// with one clique for each variable, compiled to a list of steps. A Solver then runs the plan on any tables of
// that shape. Tables are read through strides, so a variable is fixed at its observed state by moving a base.
package factor

import (
	"math"
	"sync"
)

// A Term is one variable of a factor, and the distance between its states in the factor's table.
type Term struct{ Variable, Stride int32 }

// A Problem is the shape of a product of factors. Every variable must be in some factor, and every factor
// must have some variable.
type Problem struct {
	// Sizes has the number of states of each variable.
	Sizes []int32
	// Depths orders the variables so that each is deeper than those its distribution is conditional on.
	Depths []int32
	// Summed, unless it is empty, marks the variables that Max sums out first, which can make cliques far larger.
	Summed []bool
	terms  []Term
	ends   []int32
}

// Reset empties the problem, and keeps its memory.
func (p *Problem) Reset() {
	p.Sizes, p.Depths, p.terms, p.ends = p.Sizes[:0], p.Depths[:0], p.terms[:0], p.ends[:0]
	p.Summed = p.Summed[:0]
}

// AddTerm adds a variable to the factor that is being described.
func (p *Problem) AddTerm(variable, stride int32) { p.terms = append(p.terms, Term{variable, stride}) }

// EndFactor closes the factor that is being described.
func (p *Problem) EndFactor() { p.ends = append(p.ends, int32(len(p.terms))) }

func (p *Problem) factor(f int) []Term {
	if f == 0 {
		return p.terms[:p.ends[0]]
	}
	return p.terms[p.ends[f-1]:p.ends[f]]
}

// Values holds the entries of all tables, end to end. They are conditional probabilities, which keeps every
// partial sum at or below 1.
type Values struct {
	Linear []float64
	logs   func() []float64
}

// NewValues wraps the entries, which must not change afterwards.
func NewValues(entries []float64) *Values {
	return &Values{Linear: entries, logs: sync.OnceValue(func() []float64 {
		logs := make([]float64, len(entries))
		for i, x := range entries {
			logs[i] = math.Log(x)
		}
		return logs
	})}
}
