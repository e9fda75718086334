//! Tests of `--help` output and shell completions.

use crate::support::TestWorkspace;

fn list_commands(workspace: &TestWorkspace) -> Vec<String> {
    let help = workspace.run_successfully(&["--help"]);
    let rows = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let names = rows.map_while(|line| line.split_whitespace().next());
    names
        .filter(|name| *name != "help")
        .map(str::to_owned)
        .collect()
}

#[test]
fn each_help_example_uses_only_existing_options() {
    let workspace = TestWorkspace::new();
    let commands = list_commands(&workspace);
    assert!(commands.len() > 15, "{commands:?}");
    for command in commands {
        let help = workspace.run_successfully(&[&command, "--help"]);
        let (usage, example) = (help.split_once(&format!("Example: picnic {command}")))
            .unwrap_or_else(|| panic!("{command} has no example"));
        let arguments = example.lines().next().unwrap_or_default().split(' ');
        for option in arguments.filter(|argument| argument.starts_with("--")) {
            assert!(usage.contains(option), "{command} has no {option}");
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn bash_completes_a_command_and_an_option() {
    let workspace = TestWorkspace::new();
    workspace.write_file(
        "picnic.bash",
        workspace.run_successfully(&["completions", "bash"]),
    );
    let completion_script = r#"source picnic.bash
        try() { COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)); _picnic picnic "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[*]}"; }
        try picnic reh
        try picnic check --eff"#;
    workspace.write_file("try.bash", completion_script);
    assert_eq!(workspace.run_tool("bash try.bash"), "rehearse\n--effort\n");
    for shell in ["zsh", "fish", "powershell", "elvish"] {
        assert!(
            workspace
                .run_successfully(&["completions", shell])
                .contains("rehearse")
        );
    }
}
