package network_test

import (
	"fmt"

	"github.com/credence-bn/credence/engine/network"
)

// Each edit returns a new document, and leaves the old one as it was.
func Example() {
	doc := network.NewDocument("Lawn")
	doc, _ = doc.AddNode("Rain", []string{"yes", "no"}, nil)
	doc, _ = doc.AddNode("Wet", []string{"yes", "no"}, nil)
	doc, _ = doc.AddArc("Rain", "Wet")
	doc, _ = doc.SetTable("Rain", []float64{0.2, 0.8})
	doc, _ = doc.SetTable("Wet", []float64{0.9, 0.1, 0.15, 0.85})

	reversed, _ := doc.ReverseArc("Rain", "Wet")
	fmt.Printf("P(Rain | %s) = %.1f\n", reversed.Net.RowName(0, 0), reversed.Net.Node(0).Row(0))
	_, err := doc.AddArc("Wet", "Rain")
	fmt.Println(err)
	// Output:
	// P(Rain | Wet = yes) = [0.6 0.4]
	// the arcs form a cycle: Wet → Rain → Wet
}
