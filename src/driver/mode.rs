/// What the driver does in a tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Race,
    Pit,
    Traffic,
    /// Saving fuel, or sparing a hot engine.
    Save,
    // Recovery bends the reference.
    AvoidWall,
    Rejoin,
    // Recovery has the controls.
    GiveWay,
    Halt,
    Reverse,
    Search,
    FollowPlan,
    Wait,
    TurnRound,
    FollowWall,
    Rock,
    Push,
}

impl Mode {
    /// As telemetry and results spell it.
    pub fn name(self) -> &'static str {
        match self {
            Mode::Race => "race",
            Mode::Pit => "pit",
            Mode::Traffic => "traffic",
            Mode::Save => "save",
            Mode::AvoidWall => "avoid_wall",
            Mode::Rejoin => "rejoin",
            Mode::GiveWay => "give_way",
            Mode::Halt => "halt",
            Mode::Reverse => "reverse",
            Mode::Search => "search",
            Mode::FollowPlan => "follow_plan",
            Mode::Wait => "wait",
            Mode::TurnRound => "turn_round",
            Mode::FollowWall => "follow_wall",
            Mode::Rock => "rock",
            Mode::Push => "push",
        }
    }
}
