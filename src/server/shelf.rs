//! Keeps the files of games that the page adds, in the work file.

use serde_json::Value;

use super::{Call, Server, failure};
use crate::study::{Error, parameter};

impl Server {
    /// Gives the study board the files of earlier runs.
    pub(super) fn restore_files(&self) -> anyhow::Result<()> {
        for (_, name, bytes) in self.work.files()? {
            if let Err(error) = self.study.add_file(&name, &bytes) {
                log::warn!("cannot use the kept file {name}: {}", error.message);
            }
        }
        Ok(())
    }

    /// Stores or deletes the file that `answer` names, if it names one.
    pub(super) fn shelve(&self, call: &Call, mut answer: Value) -> Result<Value, Error> {
        let Some(id) = answer["file"].as_str() else { return Ok(answer) };
        if call.name == "library/remove" {
            let removed = self.work.remove_file(id);
            removed.map_err(|error| failure(error.context("the file is removed only until flank stops")))?;
        } else if let Err(error) = self.work.put_file(id, &parameter(&call.query, "name"), &call.body)
            && let Some(messages) = answer["messages"].as_array_mut()
        {
            messages.push(format!("it is kept only until flank stops: {error:#}").into());
        }
        Ok(answer)
    }
}
