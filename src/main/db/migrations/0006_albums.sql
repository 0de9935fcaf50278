ALTER TABLE `cursors` ADD `album_changes` text;--> statement-breakpoint
ALTER TABLE `versions` ADD `also_in` text;