CREATE TABLE `unticked` (
	`phone_id` text PRIMARY KEY NOT NULL,
	`run_id` text NOT NULL,
	`action_ids` text NOT NULL
);
