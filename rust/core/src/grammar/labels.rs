//! Tells a transducer over UTF-8 bytes from one over other tokens, which a FAR does not record.

use std::ops::RangeInclusive;

use crate::error::{Result, invalid};
use crate::grammar::transducer::{Arc, EPSILON, MARKS, State};

const LEADING_BYTES: RangeInclusive<u32> = 0xC2..=0xFF;
const CONTINUING_BYTES: RangeInclusive<u32> = 0x80..=0xBF;

/// Over other tokens a rule would never match what was typed.
pub fn expect_bytes(states: &[State]) -> Result<()> {
    let tapes: [fn(&Arc) -> u32; 2] =
        [|arc| arc.input, |arc| if MARKS.contains(&arc.output) { EPSILON } else { arc.output }];
    let arcs = || states.iter().flat_map(|state| &state.arcs);
    for label in tapes {
        let has = |wanted: u8| arcs().any(|arc| label(arc) == u32::from(wanted));
        let is_control = |arc: &Arc| matches!(label(arc), 1..=8 | 14..=31);
        if arcs().any(is_control) && !(b'a'..=b'z').all(has) {
            return refuse("a symbol table");
        }
        let continuing = continuing_states(states, label);
        let stops_short = |arc: &Arc| {
            LEADING_BYTES.contains(&label(arc)) && continuing.get(arc.next as usize) == Some(&false)
        };
        if arcs().any(stops_short) {
            return refuse("code points (token_type=\"utf8\")");
        }
    }
    Ok(())
}

pub fn refuse<T>(found: &str) -> Result<T> {
    invalid(format!(
        "expected a rule over bytes, found one over {found}; \
         compile it with Pynini's default, token_type=\"byte\""
    ))
}

/// Whether each state's next label can continue a character.
fn continuing_states(states: &[State], label: fn(&Arc) -> u32) -> Vec<bool> {
    let mut silently_from = vec![Vec::new(); states.len()];
    let mut waiting = Vec::new();
    for (from, state) in states.iter().enumerate() {
        for arc in &state.arcs {
            if CONTINUING_BYTES.contains(&label(arc)) {
                waiting.push(from);
            } else if let (EPSILON, Some(sources)) =
                (label(arc), silently_from.get_mut(arc.next as usize))
            {
                sources.push(from);
            }
        }
    }
    let mut continuing = vec![false; states.len()];
    while let Some(state) = waiting.pop() {
        continuing[state] = true;
        waiting.append(&mut silently_from[state]);
    }
    continuing
}
