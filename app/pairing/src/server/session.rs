//! State of the single paired client: its latest report and its pending commands.

use std::time::Instant;

use picnic_story::Save;

use crate::protocol::Report;

#[derive(Default)]
pub struct ClientSession {
    /// The ID of the most recently paired client.
    client_id: u64,
    last_sequence_number: u64,
    last_report_time: Option<Instant>,
    pending_commands: Vec<String>,
    /// The commands in the last reply, resent if the client retransmits its report.
    sent_commands: Vec<String>,
    pub save: Option<Save>,
}

/// The result of handling one report.
pub struct ReportOutcome {
    pub client_id: u64,
    pub commands: Vec<String>,
    /// The report's transcript lines; empty for a retransmission.
    pub transcript_lines: Vec<String>,
}

impl ClientSession {
    /// Records `report`, received at `now`. Returns `None` if a newer client has replaced its sender.
    pub fn handle_report(
        &mut self,
        report: Report,
        save: Option<Save>,
        now: Instant,
    ) -> Option<ReportOutcome> {
        let is_retransmission =
            report.client_id.is_some() && report.sequence_number == self.last_sequence_number;
        match report.client_id {
            Some(client_id) if client_id != self.client_id => return None,
            Some(_) => {}
            None => {
                let client_id = self.client_id + 1;
                *self = Self::default();
                self.client_id = client_id;
            }
        }
        (self.last_sequence_number, self.last_report_time) = (report.sequence_number, Some(now));
        if !is_retransmission {
            self.sent_commands = std::mem::take(&mut self.pending_commands);
            self.save = save.or(self.save.take());
        }
        Some(ReportOutcome {
            client_id: self.client_id,
            commands: self.sent_commands.clone(),
            transcript_lines: if is_retransmission {
                vec![]
            } else {
                report.lines
            },
        })
    }

    /// A client that sends no report for this long counts as disconnected.
    const TIMEOUT_SECONDS: u64 = 5;

    pub fn is_paired(&self, now: Instant) -> bool {
        (self.last_report_time).is_some_and(|time| (now - time).as_secs() < Self::TIMEOUT_SECONDS)
    }

    /// Queues `command`, or drops it if no client is paired, so that a later client never receives
    /// it.
    pub fn enqueue_command(&mut self, command: &str, now: Instant) {
        if self.is_paired(now) {
            self.pending_commands.push(command.to_owned());
        }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    fn build_report(client_id: Option<u64>, sequence_number: u64) -> Report {
        Report {
            version: 1,
            client_id,
            sequence_number,
            save: None,
            lines: vec![format!("line {sequence_number}")],
        }
    }

    #[test]
    fn delivers_command_once_when_reply_is_lost() {
        let (mut session, now) = (ClientSession::default(), Instant::now());
        session.enqueue_command("Jump(Early)", now);
        let first_outcome = session
            .handle_report(build_report(None, 1), None, now)
            .unwrap();
        assert!(first_outcome.commands.is_empty());
        let client_id = Some(first_outcome.client_id);

        session.enqueue_command("Jump(Bees)", now);
        let lost_outcome = session
            .handle_report(build_report(client_id, 2), None, now)
            .unwrap();
        session.enqueue_command("Jump(Honey)", now);
        let retried_outcome = session
            .handle_report(build_report(client_id, 2), None, now)
            .unwrap();
        assert_eq!(
            [lost_outcome.commands, retried_outcome.commands],
            [["Jump(Bees)"]; 2]
        );
        assert_eq!(
            (
                lost_outcome.transcript_lines,
                retried_outcome.transcript_lines
            ),
            (vec!["line 2".into()], vec![])
        );
        let next_outcome = session
            .handle_report(build_report(client_id, 3), None, now)
            .unwrap();
        assert_eq!(next_outcome.commands, ["Jump(Honey)"]);
    }

    #[test]
    fn client_is_unpaired_five_seconds_after_its_last_report() {
        let (mut session, start) = (ClientSession::default(), Instant::now());
        session.handle_report(build_report(None, 1), None, start);
        assert!(session.is_paired(start + Duration::from_millis(4999)));
        assert!(!session.is_paired(start + Duration::from_secs(5)));
    }
}
