"""The checks that local models decide: expected_answer, source and never_claims."""
