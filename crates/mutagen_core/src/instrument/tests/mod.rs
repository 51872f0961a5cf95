mod behaviour;
mod generated;
mod layout;

use crate::mutate::mutant::Mutant;
use crate::syntax::Edit;

fn mutant(edit: Edit, swap: Option<Edit>) -> Mutant {
    let description = format!("{:?} to `{}`", edit.range, String::from_utf8_lossy(&edit.text));
    Mutant {
        id: String::new(),
        wordless_id: None,
        operator: "test",
        edit,
        swap,
        description,
        subject: String::new(),
        ignored: None,
    }
}
