"""What follows from the choices: trees and scores, and the caches and jobs that make them."""
